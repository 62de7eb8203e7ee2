#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "pintick/records/report.hpp"
#include "pintick/region/tally.hpp"
#include "profiles/rows.hpp"

namespace pintick::tools {

// Makes a job's report from those of single ranks, which the monitors hand over or which were saved
// as files. It keeps only sums, and a few records for each rank.
class RankJoiner {
 public:
  // In the order of the ranks. `rank_report` must have a profile.
  void add(const Report& rank_report);

  // With the findings and the title that follow from the joined figures.
  Report finish() &&;

 private:
  struct CarriedFinding {
    Finding finding;
    std::size_t rank_count;
  };

  void add_regions(const Report& rank_report, int rank);
  void add_ending(const Report& rank_report, int rank);
  void carry_findings(const Findings& findings);
  void add_placement(Report& job);
  void add_profile(Report& job);
  std::string make_title(const Report& job) const;

  Report joined_;  // The parts that are copied or concatenated.
  std::vector<RankProfile> ranks_;
  region_detail::TallyBuilder regions_;
  ProfileLists lists_;
  Profile profile_;
  std::map<std::string, Layout> layouts_;  // By host.
  std::vector<CarriedFinding> findings_;
  std::map<std::string, std::size_t> finding_index_;
  int ending_priority_ = -1;
  std::vector<int> ending_ranks_;
};

}  // namespace pintick::tools
