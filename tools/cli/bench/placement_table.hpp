#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/node_bench.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/records/report.hpp"
#include "pintick/topology/machine.hpp"
#include "placement_options.hpp"

namespace pintick::cli {

// Measures rates under each placement that the user listed, for tables with a row for each.
// Everything here is collective.
class PlacementTable {
 public:
  // Plans them all, so that a bad one is refused before anything runs. With `implementations`,
  // which names several ways to do the same work, each placement has a row for each.
  PlacementTable(const PlacementOptions& options, const Machine& machine,
                 const std::vector<std::string>& implementations = {});

  int get_max_thread_count() const;
  // A machine's speed drifts, so several rows take turns, and each is measured this often.
  int passes() const { return rows_.size() > 1 ? 3 : 1; }

  // Calls `measure` with the team pinned, for each row in the Scheduler's passes. It calls
  // `add`.
  void run(const std::string& title, const std::function<void()>& measure);
  // For `measure`: whether the current placement has two ranks on a CPU, and a loop for one pass.
  bool ranks_share_cpus() const { return rows_[current_].ranks_share_cpus; }
  NodeLoop loop(const TimingOptions& timing, double default_seconds) const {
    return timing.loop(default_seconds, passes(), ranks_share_cpus());
  }
  // For `measure`: the current row's index among the implementations, its plan, and the team's pin.
  std::size_t implementation() const { return rows_[current_].implementation; }
  std::string describe_row() const;
  const Plan& plan() const { return rows_[current_].plan; }
  omp::ScopedPin& pin() { return *pin_; }
  // `result` has the work of all ranks. Its metrics become columns.
  void add(const Result& result, const std::string& variant = "");

  // A series for each name among the results, and the placement that was fastest in the last one.
  void fill(Report& report, BoundBy bound_by, const Tags& tags) const;

 private:
  class RowMeasurements;
  struct Row {
    std::string label;  // The policy, and any implementation.
    Plan plan;
    int threads;  // The most of any rank.
    bool ranks_share_cpus;
    std::size_t implementation;
  };
  struct Cell {
    std::size_t row;
    std::string variant;
    std::vector<Result> passes;
  };

  Point point_of(const Cell& cell) const;
  void judge_placements(Report& report) const;

  std::vector<Row> rows_;
  std::vector<Cell> cells_;  // By row.
  std::size_t current_ = 0;
  omp::ScopedPin* pin_ = nullptr;
};

}  // namespace pintick::cli
