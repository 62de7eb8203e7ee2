#pragma once

#include <string>
#include <vector>

#include "pintick/records/time_ratio.hpp"
#include "study/region_pair.hpp"

namespace pintick::tools::compare {

// Two sets of launches, by region and as a whole. It is a question of scaling if B has another
// layout on more cores, and otherwise one of change. Both must outlive it.
class ProfileComparison {
 public:
  ProfileComparison(const LaunchSet& a, const LaunchSet& b);

  // B's time by region. The metrics are B's own and, with "before_" in front, A's.
  Series series() const;
  std::string table() const;
  // The regions that stopped scaling, or that changed.
  Findings diagnose_regions() const;
  // Those, and what became of the whole run.
  Findings findings() const;

 private:
  bool is_scaling() const { return factor_ > 1; }
  bool has_repeats() const;
  TimeRatio ratio(std::vector<double> before, std::vector<double> after) const;
  double speedup(const RegionPair& pair) const;
  Findings diagnose_scaling(const std::vector<RegionPair>& by_excess) const;
  Findings diagnose_changes(const std::vector<RegionPair>& by_excess) const;
  Findings diagnose_run_change(const Findings& of_regions) const;
  Finding describe_whole_run() const;

  const LaunchSet& a_;
  const LaunchSet& b_;
  double factor_;  // Of B's cores over A's.
  double wall_a_;
  double wall_b_;
  std::vector<RegionPair> pairs_;
};

}  // namespace pintick::tools::compare
