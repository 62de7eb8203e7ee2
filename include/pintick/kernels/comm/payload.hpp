#pragma once

#include <cstddef>
#include <cstdint>

#include "pintick/base/config.hpp"

namespace pintick::comm_detail {

// Bytes that depend on sender, receiver and position, so that a misplaced block shows too.
class Payload {
 public:
  Payload(int from, int to, std::size_t bytes)
      : seed_((static_cast<std::uint64_t>(from) << 40) + (static_cast<std::uint64_t>(to) << 20) +
              bytes),
        bytes_(bytes) {}

  void write(char* block) const { fill(block, 0); }
  // Makes every byte wrong, so that one which never arrives is noticed.
  void spoil(char* block) const { fill(block, ~std::uint64_t{0}); }

  bool matches(const char* block) const;

 private:
  std::uint64_t word(std::size_t at) const;

  void fill(char* block, std::uint64_t flip) const;

  std::uint64_t seed_;
  std::size_t bytes_;
};

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/payload.ipp"
#endif
