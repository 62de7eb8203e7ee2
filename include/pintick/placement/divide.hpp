#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/placement/cpu_lists.hpp"

namespace pintick::placement_detail {

// What each rank is to run.
struct Team {
  std::size_t threads = 0;  // 0 for a thread on each CPU of its share.
  bool spread = true;       // Its policy gives each thread a core, if the share has enough.
};

// Partitions CPUs into one contiguous range for each rank, along the highest boundaries that leave
// every rank enough.
class Divider {
 public:
  static std::vector<Cpus> divide(const Cpus& cpus, std::size_t ranks, Team team);

 private:
  bool is_sufficient(std::size_t cpus, std::size_t cores) const {
    return cpus >= min_cpus_ && cores >= min_cores_;
  }

  // How many ranks fit on `cpus`.
  std::size_t capacity(const Cpus& cpus) const;

  void descend(const Cpus& cpus, std::size_t ranks, Level level);

  void partition(const Cpus& cpus, std::size_t ranks, Level level);

  // Gives each rank to the part where it gets most cores, so that none crosses a boundary.
  bool assign_to_parts(const std::vector<Cpus>& parts, std::size_t ranks, Level level);

  // Gives each rank a run of whole parts, as equal as they can be.
  bool partition_evenly(const std::vector<Cpus>& parts, std::size_t ranks);

  Team team_;
  std::size_t min_cpus_ = 1;  // CPUs that each rank must get.
  std::size_t min_cores_ = 0;
  bool whole_cores_ = true;
  std::vector<Cpus> shares_;
};

// The smallest package, NUMA node or L3 of a share that still has a core for every thread.
Cpus kept_together(Cpus share, std::size_t threads);

}  // namespace pintick::placement_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/divide.ipp"
#endif
