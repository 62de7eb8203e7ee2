#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>

#include "bounded_table.hpp"
#include "calls/call.hpp"
#include "pintick/region/published.hpp"

// What the timers have counted, in a fixed amount of memory that starts as zeros. Times are in
// ticks.
namespace pintick::profiler {

using region_detail::Published;

// The class of sizes that ends at 2 to the power of one less than it. 0 is for no bytes.
inline Word size_class(double bytes) {
  if (bytes <= 1) return bytes > 0 ? 1 : 0;
  const auto byte_count = static_cast<std::uint64_t>(std::min(bytes, 1e18));
  return 1 + static_cast<Word>(std::bit_width(byte_count - 1));
}
inline double get_max_bytes(Word size_class) {
  return size_class == 0 ? 0 : std::ldexp(1, static_cast<int>(size_class) - 1);
}

// The same on all ranks: a library may be loaded anywhere, but an address keeps its offset in its
// page.
inline Word make_site_key(Call call, Word caller, Word size_class) {
  return static_cast<Word>(call) << 24 | size_class << 12 | (caller & 4095);
}

// How long some calls took, by powers of two.
struct Durations {
  struct Bin {
    Published<std::uint64_t> calls;
    Published<std::int64_t> ticks;
  };
  Bin bins[32];

  void add(std::int64_t ticks, std::uint64_t calls = 1) {
    constexpr int min_bits = 5;
    const int bits = 63 - __builtin_clzll(static_cast<std::uint64_t>(ticks) | 1U << min_bits);
    Bin& bin = bins[std::min(bits - min_bits, 31)];
    bin.calls.add(calls);
    bin.ticks.add(ticks);
  }
};

// The calls of one synchronising collective, from one call site on one group of ranks. Every rank
// keeps the durations of the same calls, which are spread evenly over the run.
struct CollectiveSamples {
  static constexpr std::size_t max_sample_count = 256;

  Published<const void*> thread;
  Published<bool> unmatched;  // Some call may not have synchronised, or been the same on all ranks.
  int ranks;
  int interval_bits;
  std::uint64_t calls;
  float sampled_ticks[max_sample_count];
  std::uint8_t volume_classes[max_sample_count];  // Of the sampled calls, on this rank.

  std::size_t count() const { return static_cast<std::size_t>(calls >> interval_bits); }

  void add(std::int64_t ticks, Word volume_class) {
    // One call from each interval, at a pseudo-random offset, to avoid aliasing with the program.
    const std::uint64_t interval = calls >> interval_bits;
    if (calls == select_call(interval, interval_bits)) {
      sampled_ticks[interval] = static_cast<float>(ticks);
      volume_classes[interval] = static_cast<std::uint8_t>(volume_class);
    }
    if (++calls >> interval_bits < max_sample_count) return;
    for (std::size_t i = 0; i < max_sample_count / 2; ++i) {
      const std::uint64_t from = select_half(i, interval_bits + 1);
      sampled_ticks[i] = sampled_ticks[from];
      volume_classes[i] = volume_classes[from];
    }
    ++interval_bits;
  }

 private:
  static std::uint64_t select_half(std::uint64_t interval, int level) {
    return 2 * interval + (mix_hash(interval << 6 | static_cast<std::uint64_t>(level)) & 1);
  }
  std::uint64_t select_call(std::uint64_t interval, int level) {
    if (calls != interval << level) return next_;
    for (next_ = interval; level > 0; --level) next_ = select_half(next_, level);
    return next_;
  }

  std::uint64_t next_;
};

struct CachedCommunicator {
  Word handle;
  std::uint64_t generation;
  std::uint64_t member_hash;
};

struct CallTimes;

struct ThreadCalls {
  Published<std::int64_t> first_start;
  Published<std::int64_t> last_end;
  Published<double> collective_bytes;  // What had to pass between ranks in its collectives.
  Published<double> volume;            // All that may have.

  // The call that it is in.
  Published<std::int64_t> open_since;  // 0 outside a call, and in a poll.
  Published<Word> open_region;
  bool is_in_call;
  Published<Call> open_call;
  Published<Word> open_caller;

  double posted;  // The bytes of the latest batch of started transfers.
  bool batch_complete;
  struct {
    Polls* polls;
    CallTimes* times;
  } polled[16];
  CachedCommunicator communicators[64];  // Indexed by a hash of the handle.
};

// One thread's calls of one function, from one call site, in one region and of one size.
struct CallTimes {
  Published<bool> is_ready;  // Set last.
  const ThreadRecord* thread;
  Call call;
  Word region;
  Word caller;
  Word size_class;
  Word volume_class;
  const CollectiveSamples* collective;
  bool pooled;  // With other call sites and sizes, since the table was full.
  bool is_presynchronised;

  Published<double> bytes;
  Published<std::int64_t> waited;  // Before the call, under --waits. The durations are without it.
  Published<std::int64_t> shortest;
  Published<std::int64_t> longest;
  Durations durations;
};

// A message to another rank of this job.
struct Destination {
  Published<bool> known;
  int rank;
  Published<std::uint64_t> messages;
  Published<double> bytes;
};

struct PersistentRequest {
  double bytes;
  double volume;
  Destination* destination;
};

struct CallLog {
  BoundedTable<4, CallTimes, 8192> calls;
  BoundedTable<1, CollectiveSamples, 1024> collectives;
  BoundedTable<3, Destination, 32768> destinations;  // By thread, members and rank among them.
  BoundedTable<1, PersistentRequest, 32768> requests;
  Published<bool> full;
};

}  // namespace pintick::profiler
