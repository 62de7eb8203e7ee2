#include "bench/library_pin.hpp"

#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <map>
#include <thread>
#include <vector>

#include "pintick/base/error.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/omp/team_tasks.hpp"
#include "pintick/os/procfs/proc.hpp"

namespace pintick::cli {
namespace {

// LLVM's and Intel's OpenMP spin longest, for 0.2 s.
constexpr double max_spin_seconds = 0.5;
// Long against the time that it takes to read the threads' clocks.
constexpr double library_trial_seconds = 0.02;
// A thread that does less than this share of the busiest one's work is a helper, such as MPI's.
constexpr double library_worker_share = 0.1;

std::vector<int> list_tasks() { return os_detail::list_numeric_entries("/proc/self/task"); }

std::string get_task_directory(int task) { return "/proc/self/task/" + std::to_string(task); }

std::map<int, double> read_task_cpu_seconds() {
  std::map<int, double> seconds;
  for (const int task : list_tasks())
    seconds[task] = os_detail::read_task_times(get_task_directory(task)).running;
  return seconds;
}

// It includes threads that have ended.
double read_process_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void wait_until_asleep(const CpuSet& ignored_tasks) {
  const auto is_running = [&](int task) {
    return !ignored_tasks.contains(task) &&
           os_detail::read_task_stat(get_task_directory(task)).is_running;
  };
  for (const Stopwatch watch; watch.seconds() < max_spin_seconds;) {
    if (std::ranges::none_of(list_tasks(), is_running)) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void pin_other_task(int task, const CpuSet& cpus) {
  cpu_set_t mask[max_cpus / CPU_SETSIZE] = {};
  for (const int cpu : cpus) CPU_SET_S(static_cast<std::size_t>(cpu), sizeof mask, mask);
  // A thread that has just ended needs no place.
  if (sched_setaffinity(task, sizeof mask, mask) == 0 || errno == ESRCH) return;
  throw Error("the kernel refuses to put a thread of the library on CPU " + cpus.str());
}

struct LibraryTrial {
  std::vector<int> workers;  // In the order of their task ids.
  bool some_have_ended = false;
};

LibraryTrial run_library_trial(const std::function<void()>& call) {
  wait_until_asleep(CpuSet(omp::team_tasks()));
  // The process's span lies inside the threads', so what they leave unexplained is no rounding.
  std::map<int, double> before = read_task_cpu_seconds();
  const double process_before = read_process_cpu_seconds();
  for (const Stopwatch watch; watch.seconds() < library_trial_seconds;) call();
  double unexplained = read_process_cpu_seconds() - process_before;
  std::map<int, double> used = read_task_cpu_seconds();

  double max_seconds = 0;
  for (auto& [task, seconds] : used) {
    seconds -= before[task];
    unexplained -= seconds;
    max_seconds = std::max(max_seconds, seconds);
  }
  LibraryTrial trial;
  for (const auto& [task, seconds] : used) {
    if (seconds > library_worker_share * max_seconds) trial.workers.push_back(task);
  }
  trial.some_have_ended = unexplained > library_worker_share * max_seconds;
  return trial;
}

}  // namespace

void wait_for_idle_threads() { wait_until_asleep(CpuSet{os_detail::this_task()}); }

LibraryPin::LibraryPin(const Plan& plan, omp::ScopedPin& team, const std::function<void()>& call) {
  all_cpus_.emplace(plan.cpus());
  const LibraryTrial trial = run_library_trial(call);
  all_cpus_.reset();
  team.repair();

  const CpuSet pinned(omp::team_tasks());
  const std::vector<CpuSet> places = plan.places();
  std::size_t next = 1;  // The caller has the first place.
  for (const int task : trial.workers) {
    if (!pinned.contains(task)) pin_other_task(task, places[next++ % places.size()]);
  }
  if (trial.some_have_ended) all_cpus_.emplace(plan.cpus());
}

}  // namespace pintick::cli
