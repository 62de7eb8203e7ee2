#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/kernels/node/isa.hpp"

namespace pintick::kernels {

// STREAM's four loops: a = b, a = s b, a = b + c and a = b + s c.
enum class Stream { copy, scale, add, triad };

// A plain store first reads its cache line from memory. A non-temporal one does not.
enum class Stores { plain, non_temporal };

// "copy", "scale", "add" or "triad".
const char* name(Stream loop);

// "plain" or "non-temporal".
inline const char* name(Stores stores) {
  return stores == Stores::plain ? "plain" : "non-temporal";
}

// How many arrays a loop reads or writes. As in STREAM, these alone count as its traffic.
constexpr int arrays_of(Stream loop) {
  return loop == Stream::add || loop == Stream::triad ? 3 : 2;
}

// Whether `isa` has non-temporal stores. If not, `Stores::non_temporal` makes plain ones. Throws
// Error for an unsupported `isa`.
bool has_non_temporal_stores(Isa isa = best_isa());

}  // namespace pintick::kernels

namespace pintick::node_detail {

struct StreamArrays {
  std::size_t count;
  double* a;
  const double* b;
  const double* c;
  double s;
};

// Element `i` of the result.
double stream_element(kernels::Stream loop, const StreamArrays& arrays, std::size_t i);

}  // namespace pintick::node_detail

namespace pintick::kernels {

// One STREAM loop over `count` elements, on the calling thread. Copy and scale do not read `c`.
// Throws Error for an unsupported `isa`.
void stream(Stream loop, Stores stores, std::size_t count, double* a, const double* b,
            const double* c, double s, Isa isa = best_isa());

}  // namespace pintick::kernels

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/stream.ipp"
#endif
