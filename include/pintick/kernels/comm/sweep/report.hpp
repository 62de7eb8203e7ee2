#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/kernels/comm/sweep/point.hpp"
#include "pintick/kernels/comm/sweep/rank_groups.hpp"
#include "pintick/kernels/comm/sweep/rank_record.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/series.hpp"

namespace pintick::comm_detail {

// Turns what a sweep measured into curves, a Result for each point, and findings.
struct SweepReport {
  const mpi::KernelInfo& kernel;
  const mpi::SweepOptions& options;
  SweepOver over;
  const std::vector<int>& group_sizes;
  const SweepRecord& record;
  const std::vector<RankRecord>& rank_records;  // In the order of RankGroups.
  const ClockInfo& clock;

  Report make() const;

 private:
  static void add(Report& report, const Series& series) {
    if (!series.points.empty()) report.series.push_back(series);
  }

  std::size_t ranks_in(int group) const {
    return static_cast<std::size_t>(group_sizes[static_cast<std::size_t>(group)]);
  }

  // In one iteration of a windowed kernel.
  double messages(const SweepPoint& point) const;
  Bytes work(const SweepPoint& point) const;

  Point curve_point(const SweepPoint& point, double x) const;

  // A point's samples are spread over the whole sweep, so its evidence is that of the whole sweep.
  Result result_of(const SweepPoint& point, const Findings& disturbances) const;

  template <class Record>
  static void sort_by_rank(std::vector<Record>& records) {
    std::stable_sort(records.begin(), records.end(),
                     [](const Record& a, const Record& b) { return a.rank < b.rank; });
  }

  Operation operation() const;

  Series empty_series(const std::string& x, std::size_t ranks) const;

  Series across_sizes(int group) const;

  Series across_groups(std::size_t bytes) const;

  Findings validation(const SweepPoint& point) const;

  void add_completeness(Report& report) const;

  // Adds the placement and what disturbed the ranks, and returns the latter.
  Findings add_evidence(Report& report) const;
};

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/report.ipp"
#endif
