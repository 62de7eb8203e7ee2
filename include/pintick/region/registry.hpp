#pragma once

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "pintick/clock/cycle_clock.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/process_times.hpp"
#include "pintick/region.h"
#include "pintick/region/call_tree.hpp"
#include "pintick/region/node.hpp"
#include "pintick/region/process_start.hpp"
#include "pintick/region/published.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick {
namespace region_detail {

inline std::string get_environment_value(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? value : "";
}

// Unfenced: a fence would double the cost, to sharpen edges by a few nanoseconds.
struct RegionClock {
  bool counter = false;

  // Never 0, which marks a closed region.
  [[gnu::always_inline]] std::int64_t now() const noexcept {
    return __builtin_expect(counter, 1) ? clock_detail::read_counter() : MonotonicClock{}.now() + 1;
  }
  const char* name() const noexcept { return counter ? "cycle" : "monotonic"; }
  double seconds_per_tick() const {
    return counter ? clock_detail::Counter(clock_detail::counter_source).seconds_per_tick : 1e-9;
  }
};

// Processors fetch lines in pairs. Data that all threads read must not share a pair with a written
// node.
inline constexpr std::size_t cache_line_pair = 128;

// A call tree and the thread that has it. The tree outlives the thread and goes to the next new
// one, so memory follows the number of threads alive at once.
struct RegionThread {
  RegionThread(RegionClock region_clock, bool is_worker, std::size_t trace_events,
               std::int64_t start, const Published<EndObserver>& observer) noexcept
      : clock(region_clock), worker(is_worker), tree(trace_events, start, &observer) {}

  // What OpenMP workers read, kept a cache line away from what the thread itself writes.
  Published<const RegionNode*> serial;  // The innermost region begun outside parallel regions.
  Published<bool> leads_teams;
  Published<bool> first_thread;
  Published<int> task;
  Published<bool> taken{true};
  RegionThread* next = nullptr;

  alignas(cache_line_pair) const RegionClock clock;
  const bool worker;  // Belongs to another thread's OpenMP team.
  const RegionNode* borrowed = nullptr;
  bool exiting = false;
  CallTree tree;
};

// Why a report is made, which decides whether an open region is a mistake.
enum class ReportTrigger { request, exit, interruption };

// The events that a trace keeps of each thread. The profiler calls it without a C++ runtime.
inline std::size_t read_trace_capacity() {
  const char* path = std::getenv("PINTICK_TRACE");
  if (path == nullptr || *path == '\0') return 0;
  const char* count = std::getenv("PINTICK_TRACE_EVENTS");
  const long long requested = count != nullptr ? std::strtoll(count, nullptr, 10) : 0;
  return requested > 0
             ? std::min(static_cast<std::size_t>(requested), rules_detail::max_trace_events)
             : 50000;
}

// The process's one global. Every copy of the runtime shares it, so it is plain data, and
// this number must change whenever it or anything that it points to does.
#define PINTICK_DETAIL_REGISTRY_LAYOUT 5
struct alignas(cache_line_pair) Registry {
  const RegionClock clock{clock_detail::kernel_clock_source() == clock_detail::counter_source};
  const clock_detail::CounterReading origin = clock_detail::CounterReading::take();
  const os_detail::ProcessTimes times_before = os_detail::ProcessTimes::read();
  const std::int64_t start = clock.now();
  const std::uint64_t major_faults_before = os_detail::major_faults();
  const int process = getpid();
  const std::size_t trace_events = read_trace_capacity();

  ProcessStart at_start;
  pthread_key_t key{};
  bool has_key = false;  // A process can run out of keys.
  Published<RegionThread*> leaders;
  Published<RegionThread*> workers;
  Published<bool> reported;
  Published<int> rank{-1};  // In MPI_COMM_WORLD, once pintick has seen it.
  Published<int> ranks{0};
  Published<bool> spawned;  // By MPI_Comm_spawn, so its world is not the first of the job.
  Published<EndObserver> observer;
  // Set by the profiler, whose report replaces that of this process and that of all ranks.
  Published<void (*)(ReportTrigger) noexcept> reporter;

  RegionThread* calling_thread() const noexcept {
    return has_key ? static_cast<RegionThread*>(::pthread_getspecific(key)) : nullptr;
  }

  // Leaders, then workers, the oldest of each first.
  std::vector<const RegionThread*> threads() const {
    std::vector<const RegionThread*> all;
    for (const RegionThread* thread : {workers.get(), leaders.get()}) {
      for (; thread != nullptr; thread = thread->next) all.push_back(thread);
    }
    std::reverse(all.begin(), all.end());
    return all;
  }
};

}  // namespace region_detail
}  // namespace pintick

// Starts the runtime if need be. Null only when memory has run out.
PINTICK_DETAIL_API pintick::region_detail::Registry* pintick_detail_registry() noexcept;
