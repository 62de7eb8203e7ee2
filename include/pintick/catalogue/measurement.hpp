#pragma once

#include <cstddef>

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings about one measurement: what disturbed it, and reasons to doubt its number.
namespace pintick::catalogue {

// Something kept a measured thread from running. It was ready but had no CPU for {lost_share} of
// the time, and at least {wait_seconds}; the cause says whether the measurement's own threads share
// that CPU. Or the hypervisor took {lost_share} of the time, and at least {steal_seconds}. Or
// threads moved between CPUs at least {min_migration_count} times, at {migrations_per_second}, and
// the mean time is {lost_share} above the median. In a profile or a report of regions, a rank's
// threads must have waited for {lost_share} of the run, and at least {run_wait_seconds}. The [noise
// kernel](node.md) and [`doctor`](cluster.md) can raise it as a note, and [a curve's
// shape](curves.md#disturbed-runs) can show it too.
// Advice: Give each thread a CPU of its own, or find the competitor with `pintick doctor`. Then
// measure again.
struct Disturbed : Kind<Disturbed, Severity::note, Severity::warning> {
  static constexpr const char* id = "disturbed";
  // A quiet machine takes a few percent at most; one busy competitor takes half.
  static constexpr double lost_share = 0.1;
  // Less is one time slice of a daemon.
  static constexpr double wait_seconds = 0.002;
  // A whole run also starts threads and processes, which wait until the kernel has spread them.
  static constexpr double run_wait_seconds = 0.1;
  // Steal is counted in steps of 10 ms, so a few steps prove little.
  static constexpr double steal_seconds = 0.05;
  // Rarer moves leave the caches time to fill again.
  static constexpr double migrations_per_second = 100;
  // Threads move a few times while they start.
  static constexpr double min_migration_count = 10;
  // STREAM's repetitions do the same work, and on an idle node agree within a few percent.
  static constexpr double mean_factor = 2;
  // In a sweep, a size that takes this much longer than a larger one is a spike.
  static constexpr double spike_factor = 2;
  // A library's thresholds can make two such spikes.
  static constexpr std::size_t min_spike_count = 3;
  // Ranks that wait for each other differ by a few times at most, and so do quiet repetitions.
  static constexpr double spread_factor = 10;
  // Shared memory and the network differ by less.
  static constexpr double spread_seconds = 100e-6;
  // No change of protocol costs this much.
  static constexpr double stall_factor = 30;
  // A scheduler's time slice and a network's timers start here.
  static constexpr double stall_seconds = 0.001;
};

// A control group's CPU quota stopped the process for {stopped_share} of the time. The quota does
// not show in the CPU mask. An audit raises it if the quota would stop the working threads as long.
// Advice: Raise the quota or use fewer threads.
struct Throttled : Kind<Throttled, Severity::warning> {
  static constexpr const char* id = "throttled";
  // Less is lost in the scatter of an ordinary measurement.
  static constexpr double stopped_share = 0.02;
};

// The program waited for pages from the disk, which the kernel counts as major faults. A
// measurement had {min_fault_count} of them at {fast_per_second}, or {many_faults} at
// {slow_per_second}. In a report of regions, a host had {run_faults} for each rank, at
// {slow_per_second}. That is a warning from {heavy_run_faults} for each rank, or if the free memory
// was under {available_share} of the ranks' peak. `doctor` raises it if a host swaps
// {host_bytes_per_second} both at the start and at the end.
// Advice: Use less memory on each host. `doctor` puts the host in `--exclude`.
struct Swapping : Kind<Swapping, Severity::note, Severity::warning> {
  static constexpr const char* id = "swapping";
  // A few faults only load code.
  static constexpr double min_fault_count = 20;
  // At 100 us each, a fast disk's, these cost 2%.
  static constexpr double fast_per_second = 200;
  // It takes more faults to be sure at the lower rate.
  static constexpr double many_faults = 200;
  // A slow disk manages no more.
  static constexpr double slow_per_second = 20;
  // A whole run also reads its code from disk.
  static constexpr double run_faults = 1000;
  // This many count by themselves, since a job's memory limit does not show in what the host has
  // available.
  static constexpr double heavy_run_faults = 10000;
  // With less to spare, a lack of memory explains the faults.
  static constexpr double available_share = 0.1;
  // Pages that lie in swap cost nothing; pages that keep moving do.
  static constexpr double host_bytes_per_second = 1e6;
};

// A sample was negative, which is an error; it stays in the result. Or a region's call ended before
// it began, which is a warning; the call is counted with no time.
// Advice: Use `MonotonicClock`, or pin the threads.
struct ClockBackwards : Kind<ClockBackwards, Severity::warning, Severity::error> {
  static constexpr const char* id = "clock-backwards";
};

// A sample lasts {clock_steps} clock steps or fewer. A warning if it reads zero.
// Advice: Do more work in a sample.
struct CoarseClock : Kind<CoarseClock, Severity::note, Severity::warning> {
  static constexpr const char* id = "coarse-clock";
  // Rounding to a step then errs by a tenth or more.
  static constexpr double clock_steps = 10;
};

// The kernel does not trust the cycle counter, so the monotonic clock was used.
// Advice: Nothing.
struct ClockFallback : Kind<ClockFallback, Severity::note> {
  static constexpr const char* id = "clock-fallback";
};

// A call takes under {call_seconds}.
// Advice: Pass inputs and result to `keep`.
struct OptimisedAway : Kind<OptimisedAway, Severity::note> {
  static constexpr const char* id = "optimised-away";
  // That is a cycle or two, the cost of an empty loop.
  static constexpr double call_seconds = 0.5e-9;
};

// The file that calls a measurement was compiled at `-O0`. In a profile, functions that were
// compiled so take {note_share} of the cores' time and {min_seconds}, and a warning from
// {warning_share}.
// Advice: Compile with `-O2` or `-O3`.
struct Unoptimised : Kind<Unoptimised, Severity::note, Severity::warning> {
  static constexpr const char* id = "unoptimised";
  // Optimisation removes most of that time.
  static constexpr double note_share = 0.05;
  // POP takes an efficiency under 80% for poor.
  static constexpr double warning_share = 0.2;
  // Less has too few samples.
  static constexpr double min_seconds = 0.1;
};

// Your Sync policy hides no member of `NoSync`.
// Advice: Check [its spelling](../measuring.md#your-own-policies).
struct IdlePolicy : Kind<IdlePolicy, Severity::note> {
  static constexpr const char* id = "idle-policy";
};

// The budget ended before the stop rule was met. An error if no sample was valid.
// Advice: Raise the budget.
struct OutOfTime : Kind<OutOfTime, Severity::note, Severity::error> {
  static constexpr const char* id = "out-of-time";
};

}  // namespace pintick::catalogue
