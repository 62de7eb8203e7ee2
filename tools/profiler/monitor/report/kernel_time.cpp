#include "monitor/report/kernel_time.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace pintick::profiler {
namespace {

using FunctionPath = std::vector<const Function*>;

FunctionPath get_function_path(const NamedStack& stack) {
  FunctionPath path;
  for (const SourceFrame& frame : stack.frames) path.push_back(frame.function);
  return path;
}

bool is_outside_parallel_runtimes(const Sample& sample) {
  return sample.phase == main_phase && !sample.stack.ends_in_mpi && !sample.stack.ends_in_openmp;
}

// The time under one library call of one function.
struct LockEvidence {
  double seconds = 0;
  double in_locks = 0;
  double waiting = 0;
  double in_kernel = 0;  // Outside the locks.

  bool is_contended() const { return waiting > 0.1 * in_locks; }
  // Then the rest, as in rand(), is mostly a wait for the cache line of an inlined lock.
  bool is_mostly_lock() const { return is_contended() && waiting + in_kernel > 0.25 * seconds; }
};

}  // namespace

void charge_page_faults(const Reading& reading, Samples& samples) {
  // These tell a few faults from system calls under the same function. A huge page takes longer to
  // clear, which only a sample in the faulting function itself may claim.
  constexpr double max_fault_seconds = 10e-6;
  constexpr double max_huge_fault_seconds = 500e-6;
  Samples faults;
  std::map<FunctionPath, std::vector<std::size_t>> faults_under;
  for (const auto& [stack, sampled] : reading.get_main_phase().page_faults) {
    const Sample fault{name_stack(stack, reading.mpi.call_names),
                       0,
                       intern_region_path({}),
                       false,
                       Activity::in_kernel,
                       main_phase,
                       false,
                       false,
                       false,
                       sampled.count};
    if (!is_outside_parallel_runtimes(fault)) continue;
    for (FunctionPath path = get_function_path(fault.stack); !path.empty(); path.pop_back())
      faults_under[path].push_back(faults.size());
    faults.push_back(fault);
  }
  // The longer stack is the better match.
  std::multimap<std::size_t, Sample*, std::greater<>> in_kernel;
  for (Sample& sample : samples) {
    if (sample.activity == Activity::in_kernel && is_outside_parallel_runtimes(sample))
      in_kernel.emplace(sample.stack.frames.size(), &sample);
  }
  for (const auto& [depth, sample] : in_kernel) {
    const auto get_capacity_seconds = [&](std::size_t index) {
      const Sample& fault = faults[index];
      const bool is_exact = fault.stack.frames.size() == depth;
      return std::max(
          0.0, fault.page_fault_count * (is_exact ? max_huge_fault_seconds : max_fault_seconds) -
                   fault.seconds);
    };
    const auto matches = faults_under.find(get_function_path(sample->stack));
    if (matches == faults_under.end()) continue;
    double capacity_seconds = 0;
    for (const std::size_t index : matches->second) capacity_seconds += get_capacity_seconds(index);
    const double moved = std::min(capacity_seconds, sample->seconds);
    if (!(moved > 0)) continue;
    for (const std::size_t index : matches->second) {
      const double seconds = moved * get_capacity_seconds(index) / capacity_seconds;
      Sample& fault = faults[index];
      if (seconds > fault.seconds) {
        fault.region = sample->region;
        fault.is_region_certain = sample->is_region_certain;
        fault.is_on_worker = sample->is_on_worker;
      }
      fault.seconds += seconds;
    }
    sample->seconds -= moved;
  }
  samples.append_range(faults);
}

void mark_contended_locks(const Reading& reading, const UserCode& user_code, Samples& samples) {
  const auto is_candidate = [](const Sample& sample) {
    return is_outside_parallel_runtimes(sample) && !sample.is_io() &&
           sample.page_fault_count == 0 &&
           (is_on_cpu(sample.activity) || sample.stack.lock_use != LockUse::none);
  };
  const auto get_key = [&](const Sample& sample) {
    const records_detail::ChargedTime charge = user_code.make_charge(sample.stack, 0);
    return std::pair(charge.site.function, charge.callee);
  };
  if (std::ranges::all_of(
          samples, [](const Sample& sample) { return sample.stack.lock_use == LockUse::none; }))
    return;
  // A single thread cannot spin for another.
  const int busy_count = reading.count_busy_threads();
  std::map<std::pair<std::string, std::string>, LockEvidence> evidence;
  for (const Sample& sample : samples) {
    if (!is_candidate(sample)) continue;
    LockEvidence& call = evidence[get_key(sample)];
    const bool is_in_user_space = sample.activity == Activity::in_user_code;
    call.seconds += sample.seconds;
    if (sample.stack.lock_use == LockUse::none) {
      call.in_kernel += is_in_user_space ? 0 : sample.seconds;
      continue;
    }
    call.in_locks += sample.seconds;
    if (!is_in_user_space || (sample.stack.lock_use == LockUse::waiting && busy_count > 1))
      call.waiting += sample.seconds;
  }
  std::map<std::string, const Sample*> longest_by_caller;
  for (Sample& sample : samples) {
    if (!is_candidate(sample)) continue;
    const auto key = get_key(sample);
    const LockEvidence& call = evidence[key];
    sample.is_contended_lock =
        call.is_mostly_lock() || (call.is_contended() && sample.stack.lock_use != LockUse::none);
    if (!sample.is_contended_lock || !is_on_cpu(sample.activity)) continue;
    const Sample*& longest = longest_by_caller[key.first];
    if (longest == nullptr || sample.seconds > longest->seconds) longest = &sample;
  }
  // A gap between a sample in the lock and one in its caller has only the caller's stack.
  for (Sample& sample : samples) {
    if (!is_candidate(sample) || sample.activity != Activity::in_kernel) continue;
    const auto key = get_key(sample);
    const auto lock = longest_by_caller.find(key.first);
    if (!key.second.empty() || lock == longest_by_caller.end()) continue;
    sample.is_contended_lock = true;
    const std::vector<SourceFrame>& frames = lock->second->stack.frames;
    const auto caller =
        std::ranges::find(frames, sample.stack.frames.back().function, &SourceFrame::function);
    if (caller == frames.end()) continue;
    sample.stack.frames.pop_back();
    sample.stack.frames.insert(sample.stack.frames.end(), caller, frames.end());
  }
}

}  // namespace pintick::profiler
