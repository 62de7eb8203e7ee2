#pragma once

#include <string>
#include <vector>

#include "study/launch_set.hpp"

// A region in the launches of two sides.
namespace pintick::tools::compare {

// One region on one side. A launch's time is the mean over the ranks that entered it.
struct Side {
  const Region* region = nullptr;  // As the most typical launch with it has it.
  bool present = false;
  double seconds = 0;  // Typical of the launches.
  double own = 0;      // Less the regions inside it.
  std::vector<double> each{};
  std::vector<double> each_own{};
};

enum class Row {
  region,
  outside,     // The part of the run that is in no region.
  startup,     // With the shutdown.
  overlapping  // A timer whose time is also in some regions, and so has no own time.
};

struct RegionPair {
  std::string name;
  Row row = Row::region;
  Side a{};
  Side b{};
  double excess = 0;  // Own time in B over what perfect scaling would leave.
};

// In B's order. Own times come from the inclusive ones, since a file need give no others.
std::vector<RegionPair> pair_regions(const LaunchSet& a, const LaunchSet& b);

}  // namespace pintick::tools::compare
