#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/region/tally.hpp"

// How long a region took that several threads of a rank entered. That is its slowest thread's time
// if they worked at once, and the sum of their times if they took turns.
namespace pintick::region_detail {

// A region's name is the user's only way to say that a thread in it is not at work.
bool is_wait_region_name(const std::string& region_name);

// What the timelines show of one region. A sample is one thread inside it at one instant.
struct Overlap {
  double instants = 0;
  double samples = 0;
  double concurrent = 0;  // Samples at which another thread was inside too.
  double elapsed = 0;     // In instants, each shared evenly among the threads that were working.
};

// The timelines of one rank's threads, with regions as indices of the rank's tally.
class Timelines {
 public:
  using Entries = std::vector<std::uint32_t>;

  Timelines(const std::vector<TallyEntry>& entries, std::vector<Entries> threads);

  // `team` lists the threads that entered the region.
  Overlap overlap(std::size_t region, const std::vector<std::size_t>& team) const;

  // The time for which some region inside this one was open. That is `sum`, their times added up,
  // unless the samples show that threads were in different ones at once.
  double get_children_seconds(std::size_t region, double sum, double run_seconds) const;

 private:
  struct Covered {
    double instants = 0;  // At which some thread was in a region inside the entry.
    std::uint32_t latest = UINT32_MAX;
    bool waits = false;  // Whether a thread in the entry itself is not at work.
  };

  void mark(std::size_t entry, std::uint32_t instant);

  bool encloses(std::size_t outer, std::size_t inner) const;

  const std::vector<TallyEntry>& entries_;
  std::vector<Entries> threads_;
  std::vector<std::vector<std::uint32_t>> instants_;  // At which some thread was in each entry.
  std::vector<Covered> covered_;
};

struct Elapsed {
  double seconds = 0;
  double at_most = 0;  // Above `seconds` where that is only the slowest thread's time.
  bool serialised = false;
};

// `slowest` and `sum` are of the threads' seconds in the region, and `window` is its parent's time.
Elapsed estimate_elapsed_time(double slowest, double sum, double window,
                              const Overlap& overlap_counts);

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/concurrency.ipp"
#endif
