#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/thread_place.hpp"

namespace pintick::comm_detail {

// A larger sweep lists no ranks with its points, since its file would take tens of megabytes.
inline constexpr int max_listed_ranks = 256;

// What one rank has to tell after a sweep.
struct RankRecord {
  int position = 0;  // In the order of RankGroups.
  RankResult result{};
  std::vector<ThreadPlace> placement{};
  CpuSet seen_on{};              // The CPUs on which it ended its samples.
  std::vector<Summary> times{};  // Its own, by the number of the point.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("position", self.position);
    visit("result", self.result);
    visit("placement", self.placement);
    visit("seen_on", self.seen_on);
    visit("times", self.times);
  }
};

// The records are in the order of RankGroups, so a group is the first `ranks` of them.
std::size_t count_hosts(const std::vector<RankRecord>& records, std::size_t ranks);

std::string shared_by(const Cpu& a, const Cpu& b);

// The closest thing that two ranks shared, wherever they were seen.
std::string shared_by(const RankRecord& a, const RankRecord& b, const std::vector<Cpu>& cpus);

// One word if all pairs are alike, else "0-4 cache, 1-5 socket".
std::string shared_by_pairs(const std::vector<RankRecord>& records, std::size_t ranks,
                            const std::vector<Cpu>& cpus);

// Such a pair takes turns on its CPU, and its figures are the operating system's.
Findings pairs_on_one_cpu(const std::vector<RankRecord>& records);

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/rank_record.ipp"
#endif
