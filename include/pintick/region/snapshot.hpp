#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/region.hpp"
#include "pintick/region/call_tree.hpp"
#include "pintick/region/concurrency.hpp"
#include "pintick/region/node.hpp"
#include "pintick/region/registry.hpp"
#include "pintick/region/tally.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick::region_detail {

// Reads the threads' trees into one rank's tally. The threads may still be running.
class Snapshot {
 public:
  Snapshot(std::int64_t now, double seconds_per_tick, int rank, ReportTrigger trigger)
      : now_(now), seconds_per_tick_(seconds_per_tick), rank_(rank), trigger_(trigger) {}

  // `own` is whether it is the reporting thread's tree. The tree must last until finish.
  void add(const CallTree& tree, bool own);

  Tally finish(std::int64_t start, double overhead_per_call) &&;

 private:
  struct Thread {
    const CallTree* tree;
    std::vector<std::size_t> entry_of;  // By the index of the node.
  };

  struct ThreadSeconds {
    double max = 0;
    double sum = 0;

    void add(double seconds);
  };

  struct Times {
    std::vector<std::size_t> team;  // The threads that entered it.
    ThreadSeconds inclusive;
    ThreadSeconds hosted;
    ThreadSeconds reentered;
    Elapsed elapsed;
    double children = 0;
    double mpi_children = 0;  // The profiler's, which are on no timeline.
    double in_mpi = 0;

    double reduce_over_threads(const ThreadSeconds& part) const {
      return elapsed.serialised ? part.sum : part.max;
    }
  };

  Timelines::Entries read_timeline(const Thread& thread) const;

  // One thread alone has nothing to be compared with.
  Timelines read_timelines() const;

  // Gives each region one time for the rank.
  void merge_thread_times(const Timelines& timelines);

  double seconds(std::int64_t ticks) const {
    return static_cast<double>(ticks) * seconds_per_tick_;
  }

  void add(rules_detail::TimerFault fault);

  void add(const RegionNode& node, std::size_t index, bool own);

  void add_open(const RegionNode& node, bool own);

  std::int64_t now_;
  double seconds_per_tick_;
  int rank_;
  ReportTrigger trigger_;
  TallyBuilder builder_;
  std::vector<Thread> threads_;
  std::vector<Times> times_;
  std::uint64_t max_call_count_ = 0;
};

// All that one rank adds to a report.
struct RankSnapshot {
  Tally tally{};
  RankProfile usage{};
};

RankSnapshot snapshot_rank(const Registry& registry, int rank, const std::string& host,
                           ReportTrigger trigger, std::int64_t now, double seconds_per_tick);

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/snapshot.ipp"
#endif
