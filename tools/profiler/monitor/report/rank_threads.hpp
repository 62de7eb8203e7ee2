#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "monitor/report/core_time.hpp"
#include "monitor/report/reading.hpp"

namespace pintick::profiler {

// Sorts a rank's threads into OpenMP workers, listeners and the rest, and adds up their clocks in
// the main phase.
class RankThreads {
 public:
  explicit RankThreads(const Reading& reading)
      : reading_(reading),
        phase_(reading.get_main_phase()),
        seconds_(reading.get_main_seconds()),
        mpi_(reading.mpi),
        in_mpi_(mpi_.threads.size()) {
    for (const CallRecord& record : mpi_.calls.records)
      in_mpi_[record.thread].seconds += record.sum_seconds();
    find_listeners();
    add_clocks();
    add_mpi();
  }

  ThreadGroup workers{};
  ThreadGroup rest{};
  int cores = 1;
  double mpi_seconds = 0;  // Of the thread that is longest in MPI.
  double listener_seconds = 0;
  double leading_seconds = 0;
  double stolen_seconds = 0;

  // A helper that does nothing but wait for messages while the others work. Its time says nothing
  // about the rank's.
  bool is_listener(std::size_t mpi_thread) const { return in_mpi_[mpi_thread].listens; }

  // `group` is as in PhaseTotals::threads.
  bool is_listener_group(int group) const {
    for (std::size_t i = 0; i < in_mpi_.size(); ++i) {
      if (mpi_.threads[i].task == group) return in_mpi_[i].listens;
    }
    return false;
  }
  bool is_worker_group(int group) const {
    return group == openmp_workers || get_times(group).is_openmp_worker;
  }

  // One for each thread of the largest team, and as many more as other threads kept busy or
  // waiting for locks. It needs the groups' samples.
  void count_cores() {
    constexpr double helpers_share = 0.1;       // Of a core, for threads that wake now and then.
    constexpr double uncertain_seconds = 0.02;  // The kernel adds up these times late.
    const auto busy = [&](const ThreadGroup& group) {
      return static_cast<int>(std::ceil(
          (group.cpu + group.queued + group.lock_sleep.sampled - uncertain_seconds) / seconds_ -
          helpers_share));
    };
    const int team = std::max(
        {0, reading_.totals.largest_team - 1, std::min(busy(workers), reading_.cpu_count - 1)});
    const int others = std::max(1, std::min(busy(rest), reading_.cpu_count - team));
    cores = team + others;
    workers.wall = team * seconds_;
    workers.idle = std::max(0.0, workers.idle + workers.wall);
    rest.wall = others * seconds_;
    // Threads that take turns on these cores keep only each other waiting.
    for (ThreadGroup* group : {&rest, &workers}) {
      const double off_cpu = std::max(0.0, group->wall - group->cpu);
      group->queued = std::clamp(group->queued, 0.0, off_cpu);
      const double stolen = std::min(
          off_cpu - group->queued, phase_.cpu > 0 ? reading_.stolen * group->cpu / phase_.cpu : 0);
      group->queued += stolen;
      stolen_seconds += stolen;
    }
  }

 private:
  struct InMpi {
    double seconds = 0;
    bool listens = false;
  };

  ThreadTimes get_times(int group) const {
    const auto found = phase_.threads.find(group);
    return found != phase_.threads.end() ? found->second : ThreadTimes{};
  }

  void find_listeners() {
    constexpr double parked_share = 0.9;
    double others_busy = phase_.cpu;
    for (const auto& thread : phase_.threads) others_busy += thread.second.queued;
    for (std::size_t i = 0; i < in_mpi_.size(); ++i) {
      const ThreadTimes thread = get_times(mpi_.threads[i].task);
      in_mpi_[i].listens = mpi_.threads[i].task != reading_.mpi_state->first_task &&
                           !thread.is_openmp_worker &&
                           in_mpi_[i].seconds >= parked_share * mpi_.threads[i].span;
      if (in_mpi_[i].listens) others_busy -= thread.cpu + thread.queued;
    }
    // Otherwise they are the program.
    for (InMpi& thread : in_mpi_) thread.listens = thread.listens && others_busy > seconds_ / 2;
  }

  void add_clocks() {
    rest.cpu = phase_.cpu;  // With that of threads too short to be seen.
    for (const auto& [group, thread] : phase_.threads) {
      leading_seconds += thread.leading;
      if (!is_worker_group(group) && !is_listener_group(group)) {
        rest.queued += thread.queued;
        rest.idle += std::max(0.0, thread.leading - thread.working);
        continue;
      }
      rest.cpu = std::max(0.0, rest.cpu - thread.cpu);
      if (!is_worker_group(group)) continue;
      workers.cpu += thread.cpu;
      workers.queued += thread.queued;
      workers.idle -= thread.working;
    }
    if (phase_.cpu <= 0) return;
    rest.in_kernel = phase_.in_kernel;
    for (const auto& [key, seconds] : phase_.samples) {
      if (key.activity == Activity::in_kernel || key.activity == Activity::in_io)
        rest.in_kernel = std::max(0.0, rest.in_kernel - seconds);
    }
    workers.in_kernel = rest.in_kernel * workers.cpu / phase_.cpu;
  }

  void add_mpi() {
    for (std::size_t i = 0; i < in_mpi_.size(); ++i) {
      const InMpi& thread = in_mpi_[i];
      if (thread.listens) {
        listener_seconds += thread.seconds;
        continue;
      }
      (is_worker_group(mpi_.threads[i].task) ? workers : rest).mpi += thread.seconds;
      mpi_seconds = std::max(mpi_seconds, std::min(thread.seconds, seconds_));
    }
  }

  const Reading& reading_;
  const PhaseTotals& phase_;
  double seconds_;
  const MpiUse& mpi_;
  std::vector<InMpi> in_mpi_;
};

}  // namespace pintick::profiler
