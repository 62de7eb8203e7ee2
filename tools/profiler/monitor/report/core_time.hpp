#pragma once

#include <algorithm>
#include <optional>

#include "pintick/records/profile_metrics.hpp"

// Divides the time of some cores among the parts of Profile::split.
//
// Clocks give the time in MPI and at OpenMP's barriers, and the kernel the time on a CPU and in the
// queue for one. Samples only divide what is left, so their noise cannot move time between those.
// Time in MPI or at a barrier counts as that even without a CPU, as it does in the tables.
namespace pintick::profiler {

// Sleep for one reason. A thread that sleeps while others keep all cores busy costs nothing.
struct SleepPart {
  double sampled = 0;
  double seconds = 0;  // What split_group finds room for.
};

// A rank's OpenMP workers, or its other threads.
struct ThreadGroup {
  double wall = 0;  // The run times their cores.
  double cpu = 0;
  double queued = 0;
  double in_kernel = 0;  // Beyond what was sampled there.
  double idle = 0;       // In OpenMP.
  double mpi = 0;
  // Sampled outside MPI calls.
  double program = 0;
  double blas = 0;
  double fft = 0;
  double other = 0;
  double openmp = 0;
  double locks = 0;
  double io = 0;  // Timed rather than sampled.
  SleepPart io_sleep{};
  SleepPart lock_sleep{};
  SleepPart other_sleep{};

  // Set by split_group, so that the samples can be made to add up to the same times.
  double stretch = 0;
  double unsampled_kernel = 0;

  double sum_sampled() const { return program + blas + fft + other + locks; }
};

inline void add_seconds(std::optional<double>& part, double seconds) {
  part = part.value_or(0) + seconds;
}

// `cpu` was spent outside MPI and OpenMP.
inline void split_computing(ThreadGroup& group, double cpu, records_detail::TimeParts& split) {
  // A timer misses a few percent. More than this is threads or stretches that were not sampled.
  constexpr double max_scale = 1.25;
  const double sampled = group.sum_sampled();
  const double io = std::min(cpu, group.io);
  cpu -= io;
  const double kernel = sampled > 0 ? std::clamp(cpu - sampled, 0.0, group.in_kernel) : 0;
  const double stretch = sampled > 0 ? std::min((cpu - kernel) / sampled, max_scale) : 0;
  group.stretch = stretch;
  group.unsampled_kernel = kernel;
  add_seconds(split.program_seconds, stretch * group.program);
  add_seconds(split.blas_seconds, stretch * group.blas);
  add_seconds(split.fft_seconds, stretch * group.fft);
  add_seconds(split.other_seconds, stretch * group.other + kernel);
  add_seconds(split.io_seconds, io);
  add_seconds(split.lock_seconds, stretch * group.locks);
  add_seconds(split.unsampled_seconds, std::max(0.0, cpu - kernel - stretch * sampled));
}

// Returns the time in OpenMP's runtime, whether on a CPU or not. With `has_tasks` the clocks
// give only an upper bound, because threads run tasks at barriers.
inline double split_group(ThreadGroup& group, bool has_tasks, records_detail::TimeParts& split) {
  const double runnable = group.cpu + group.queued;
  const double running = runnable > 0 && group.cpu > 0 ? group.cpu / runnable : 1;
  double asleep = std::max(0.0, group.wall - runnable);
  const double spinning = group.openmp / running;

  const double mpi = std::min(group.mpi, group.wall);
  const double at_barriers = has_tasks ? std::min(group.idle, spinning + asleep) : group.idle;
  const double idle = std::min(std::max(at_barriers, spinning), group.wall - mpi);
  const double outside = group.wall - mpi - idle;

  // Sleep goes where the samples leave room for it. A rank that sleeps in MPI is still in MPI.
  const auto sleep_in = [&](double part, double awake) {
    const double slept = std::clamp(part - awake, 0.0, asleep);
    asleep -= slept;
    return slept;
  };
  sleep_in(idle, spinning);
  double outside_asleep = sleep_in(outside, (group.sum_sampled() + group.io) / running);
  const double outside_awake = outside - outside_asleep;
  for (SleepPart* part : {&group.io_sleep, &group.lock_sleep, &group.other_sleep}) {
    part->seconds = std::min(part->sampled, outside_asleep);
    outside_asleep -= part->seconds;
  }

  split_computing(group, outside_awake * running, split);
  add_seconds(split.transfer_seconds, 0);
  add_seconds(split.waiting_seconds, 0);
  add_seconds(split.unsplit_seconds, mpi);
  add_seconds(split.openmp_idle_seconds, idle);
  add_seconds(split.off_cpu_seconds,
              std::max(0.0, outside - outside_awake * running - group.io_sleep.seconds -
                                group.lock_sleep.seconds));
  add_seconds(split.io_seconds, group.io_sleep.seconds);
  add_seconds(split.lock_seconds, group.lock_sleep.seconds);
  return idle;
}

}  // namespace pintick::profiler
