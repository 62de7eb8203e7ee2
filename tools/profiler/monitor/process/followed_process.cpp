#include "monitor/process/followed_process.hpp"

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <utility>

#include "monitor/clock.hpp"
#include "monitor/process/io_reader.hpp"
#include "monitor/process/segment_reader.hpp"
#include "monitor/process/thread_stack.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/launchers.hpp"

namespace pintick::profiler {
namespace {

// A helper that hardly runs needs no ring, which is locked memory.
constexpr double min_sampled_cpu_seconds = 0.002;

std::string get_task_directory(int pid, int task) {
  return os_detail::proc_directory(pid) + "/task/" + std::to_string(task);
}

// 0 once the process has ended.
double read_peak_bytes(int pid) {
  return 1024 * base_detail::parse_field(
                    base_detail::read_file(os_detail::proc_directory(pid) + "/status"), "VmHWM:");
}

// Returns the growth of a figure that the kernel only raises.
double advance(double& last, double value) {
  return value > last ? value - std::exchange(last, value) : 0;
}

void note_stack(FollowedThread& thread, StackId stack, double instant) {
  // A thread that is dying has lost its memory, and with it its stack.
  if (thread.stack != StackId::none && !is_complete(stack)) return;
  thread.stack = stack;
  const StackId user_stack = find_user_stack(stack);
  if (std::exchange(thread.user_stack, user_stack) != user_stack) thread.user_stack_since = instant;
}

// The snapshots of I/O calls replace the samples inside them, and as much of the kernel's time.
void merge_io_samples(FollowedThread& thread, std::vector<StackSample>& samples) {
  samples.append_range(std::exchange(thread.io_samples, {}));
  std::ranges::stable_sort(samples, {}, &StackSample::instant);
  for (StackSample& sample : samples) {
    if (sample.activity == Activity::in_io) {
      thread.uncharged_io_cpu += sample.seconds;
    } else if (sample.activity == Activity::blocked_in_io) {
      thread.uncharged_sleep -= sample.seconds;
    } else {
      const double in_io = is_in_io_call(sample.stack) ? sample.seconds
                           : sample.is_gap
                               ? std::clamp(thread.uncharged_io_cpu, 0.0, sample.seconds)
                               : 0;
      thread.uncharged_io_cpu -= in_io;
      sample.seconds = sample.is_gap && sample.stack == StackId::none ? 0 : sample.seconds - in_io;
    }
  }
  std::erase_if(samples, [](const StackSample& sample) { return !(sample.seconds > 0); });
}

bool is_waiting_for_monitor(StackId stack) {
  for (const CodeAddress& code : load_stack(stack).frames) {
    if (code.file->is_profiler || !code.file->is_runtime) return code.file->is_profiler;
  }
  return false;
}

}  // namespace

FollowedProcess::FollowedProcess(int process_id, FollowedProcess* parent_process, Sampling sampling,
                                 double start, bool waits_for_exec)
    : pid(process_id),
      parent(parent_process),
      start_seconds(start),
      sampling_(sampling),
      last_scan_seconds_(start) {
  if (parent != nullptr) phase = parent->phase;
  space.set_task(pid);
  threads[pid].user_stack_since = start;
  start_sampling(pid, threads[pid], waits_for_exec);
}

// A sample can cost 50 us in a virtual machine, and a longer run or a larger job needs fewer a
// second.
double FollowedProcess::get_period_seconds(const FollowedThread& thread) const {
  const double seconds = thread.cpu * std::clamp(pooled_rank_count / 2, 1, 4);
  return seconds < 0.5 ? 0.002 : seconds < 4 ? 0.004 : seconds < 16 ? 0.008 : 0.016;
}

void FollowedProcess::start_sampling(int task, FollowedThread& thread, bool starts_at_exec) {
  if (sampling_ != Sampling::perf || std::exchange(thread.has_tried_sampling, true)) return;
  auto sampler = PerfSampler::open(task, get_period_seconds(thread), starts_at_exec);
  if (sampler) {
    thread.sampler = std::move(*sampler);
  } else if (sampler.error() != ESRCH &&
             std::string_view("RS").contains(
                 os_detail::read_task_stat(get_task_directory(pid, task)).state)) {
    totals.sampling_error = sampler.error();
  }
}

void FollowedProcess::update_role(int task, FollowedThread& thread) const {
  const ThreadRecord* record = attachment ? attachment->find_thread(task) : nullptr;
  if (record == nullptr) return;
  thread.is_openmp_worker = record->is_openmp_worker.get();
  thread.group = record->calls.first_start.get() != 0 ? task
                 : thread.is_openmp_worker            ? openmp_workers
                                                      : ordinary_threads;
}

void FollowedProcess::add_samples(int task, FollowedThread& thread,
                                  std::vector<StackSample> samples, std::int64_t drained_at) {
  if (attachment) {
    for (const auto& [io_task, sample] : drain_io_snapshots(*attachment, space, totals))
      threads[io_task].io_samples.push_back(sample);
  }
  merge_io_samples(thread, samples);
  std::vector<Attachment::SampledRegion> regions(samples.size(), {0, true});
  if (attachment && attachment->segment.registry.get() != nullptr) {
    const region_detail::TickScale scale = take_tick_scale();
    std::vector<std::int64_t> instants;
    for (const StackSample& sample : samples)
      instants.push_back(scale.ticks + static_cast<std::int64_t>((sample.instant - scale.seconds) /
                                                                 scale.seconds_per_tick));
    regions = attachment->find_regions(space, task, instants, drained_at);
  }
  if (samples.empty()) return;
  update_role(task, thread);
  totals.phases[phase].threads[thread.group].is_openmp_worker = thread.is_openmp_worker;
  static const std::string* const no_region = intern_region_path({});
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const StackSample& sample = samples[i];
    const std::string* region =
        regions[i].region != 0
            ? intern_region_path(attachment->get_region_path(space, regions[i].region))
            : no_region;
    totals.phases[phase]
        .samples[{sample.stack, thread.group, sample.activity, regions[i].is_certain, region,
                  is_helper(task, thread), sample.io_operation}] += sample.seconds;
    note_stack(thread, sample.stack, sample.instant);
  }
}

bool FollowedProcess::drain_thread(int task, FollowedThread& thread) {
  const std::int64_t drained_at = get_region_clock().now();
  PerfSampler::Drained drained =
      thread.sampler ? thread.sampler->drain(space) : PerfSampler::Drained{};
  add_samples(task, thread, std::move(drained.samples), drained_at);
  for (const auto& [stack, count] : drained.page_faults) {
    PageFaults& faults = totals.phases[phase].page_faults[stack];
    faults.count += count;
    faults.instant_sum += count * get_seconds();
    unclassified_page_faults_ += count;
  }
  for (const auto& [code, registers] : drained.registers)
    totals.registers.add({code, pid, task, registers});
  return drained.has_new_task || drained.has_executed;
}

bool FollowedProcess::drain() {
  bool needs_scan = false;
  for (auto& [task, thread] : threads) needs_scan = drain_thread(task, thread) || needs_scan;
  return needs_scan;
}

double FollowedProcess::sample_by_stopping() {
  double period_seconds = 1;
  for (auto& [task, thread] : threads) {
    period_seconds = std::min(period_seconds, get_period_seconds(thread));
    if (!os_detail::read_task_stat(get_task_directory(pid, task)).is_running) continue;
    const std::expected<StackId, int> stack = read_stack_by_stopping(task, space);
    if (!stack && stack.error() != ESRCH &&
        os_detail::read_task_stat(get_task_directory(pid, task)).is_running)
      totals.sampling_error = stack.error();
    if (!stack) continue;
    const double seconds = advance(
        thread.sampled_cpu, os_detail::read_task_times(get_task_directory(pid, task)).running);
    add_samples(task, thread, {{get_seconds(), seconds, *stack, Activity::in_user_code}}, 0);
  }
  return period_seconds;
}

void FollowedProcess::scan_thread(int task, FollowedThread& thread, double elapsed_seconds) {
  const os_detail::TaskTimes times = os_detail::read_task_times(get_task_directory(pid, task));
  update_role(task, thread);
  const double cpu = advance(thread.cpu, times.running);
  ThreadTimes& sum = totals.phases[phase].threads[thread.group];
  sum.is_openmp_worker = thread.is_openmp_worker;
  sum.cpu += cpu;
  const double queued = advance(thread.queued, times.waiting);
  sum.queued += queued;
  if (thread.cpu >= min_sampled_cpu_seconds || task == pid) start_sampling(task, thread, false);
  if (thread.sampler) thread.sampler->set_period(get_period_seconds(thread));

  if (phase == main_phase && (cpu > 0 || thread.cpu_by_mask.empty())) {
    constexpr std::size_t max_mask_count = 16;
    const CpuSet mask = thread_cpus(task);
    const auto known =
        std::ranges::find(thread.cpu_by_mask, mask, &std::pair<CpuSet, double>::first);
    if (known != thread.cpu_by_mask.end()) {
      known->second += cpu;
    } else if (!mask.empty() && thread.cpu_by_mask.size() < max_mask_count) {
      thread.cpu_by_mask.emplace_back(mask, cpu);
    }
  }
  // Less is the error of these clocks, or a helper that wakes now and then.
  constexpr double min_share = 0.1;
  const double asleep = elapsed_seconds - cpu - queued;
  if (sampling_ != Sampling::none && asleep > min_share * elapsed_seconds)
    charge_sleep(task, thread, asleep);
  charge_pool(task, thread, cpu, queued, cpu + queued > min_share * elapsed_seconds);
}

// A thread that is running now has probably slept where it was last seen asleep.
void FollowedProcess::charge_sleep(int task, FollowedThread& thread, double seconds) {
  thread.uncharged_sleep += seconds;
  if (thread.asleep_at_cpu != thread.cpu) {
    if (const std::optional<StackId> stack = read_sleeping_stack(task, space)) {
      note_stack(thread, *stack, get_seconds());
      thread.asleep_at_cpu = thread.cpu;
      if (!is_waiting_for_monitor(thread.stack)) thread.sleeping_stack = thread.stack;
    }
  }
  // The snapshot of an unfinished I/O call will take this time off again.
  const bool is_blocked_in_io = thread.asleep_at_cpu == thread.cpu && is_in_io_call(thread.stack);
  if (is_blocked_in_io || thread.sleeping_stack == StackId::none || thread.uncharged_sleep <= 0)
    return;

  totals.phases[phase].samples[{thread.sleeping_stack, thread.group, Activity::asleep, true,
                                intern_region_path({}), is_helper(task, thread)}] +=
      std::exchange(thread.uncharged_sleep, 0);
}

void FollowedProcess::charge_pool(int task, FollowedThread& thread, double cpu, double queued,
                                  bool is_busy) {
  thread.unpooled.cpu += cpu;
  thread.unpooled.queued += queued;
  if (!thread.pool)
    thread.pool =
        task == pid ? CodeAddress{&get_generated_code(), 0} : find_thread_function(thread.stack);
  if (!thread.pool) return;
  PoolTimes& pool = totals.phases[phase].pools[*thread.pool];
  if (task != pid && is_complete(thread.stack) && (pool.stack == StackId::none || is_busy))
    pool.stack = thread.stack;
  pool.cpu += std::exchange(thread.unpooled.cpu, 0);
  pool.queued += std::exchange(thread.unpooled.queued, 0);
  if (is_busy) pool.busy_count = std::max(pool.busy_count, ++busy_counts_[*thread.pool]);
}

void FollowedProcess::end_thread(int task, FollowedThread& thread) {
  drain_thread(task, thread);
  update_role(task, thread);
  if (const ThreadRecord* record = attachment ? attachment->find_thread(task) : nullptr)
    totals.phases[phase].threads[thread.group].cpu +=
        advance(thread.cpu, record->final_cpu_seconds.get());
  thread.sampler.reset();
}

void FollowedProcess::scan_teams() {
  if (!attachment || attachment->segment.largest_team.get() == 0) return;
  const region_detail::TickScale now = take_tick_scale();
  const auto get_total = [&](const Published<std::int64_t>& done,
                             const Published<std::int64_t>& since) {
    const std::int64_t ticks = done.get();
    const std::int64_t start = since.get();
    return static_cast<double>(ticks + (start != 0 ? now.ticks - start : 0)) * now.seconds_per_tick;
  };
  const std::span<ThreadRecord> records = attachment->get_threads();
  team_seconds_.resize(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    const ThreadRecord& record = records[i];
    FollowedThread role;
    update_role(record.task.get(), role);
    ThreadTimes& sum = totals.phases[phase].threads[role.group];
    sum.is_openmp_worker = role.is_openmp_worker;
    sum.working +=
        advance(team_seconds_[i].working, get_total(record.working, record.working_since));
    sum.leading +=
        advance(team_seconds_[i].leading, get_total(record.leading, record.leading_since));
    // A worker that came and went between two scans.
    if (record.has_ended.get() && !threads.contains(record.task.get()) &&
        !team_seconds_[i].has_ended)
      sum.cpu += record.final_cpu_seconds.get();
    team_seconds_[i].has_ended = record.has_ended.get();
  }
}

void FollowedProcess::scan_process_times() {
  const os_detail::TaskStat stat = os_detail::read_task_stat(os_detail::proc_directory(pid));
  // Its id may have passed to a new process.
  const bool is_same =
      stat.parent_pid != 0 && (stat_.parent_pid == 0 || stat.start_seconds == stat_.start_seconds);
  state = is_same ? stat.state : 'X';
  if (!is_same) return;
  is_launcher = records_detail::is_launcher_program(stat.name);
  clockid_t clock{};
  timespec time{};
  const bool has_clock =
      ::clock_getcpuclockid(pid, &clock) == 0 && ::clock_gettime(clock, &time) == 0;
  PhaseTotals& sum = totals.phases[phase];
  recent_cpu = advance(
      cpu_, has_clock ? static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec)
                      : stat.cpu_seconds);
  sum.cpu +=
      recent_cpu + advance(unseen_children_cpu_, stat.children_seconds - known_children_cpu_);
  sum.in_kernel += advance(stat_.system_seconds, stat.system_seconds);
  sum.major_faults += advance(stat_.major_faults, stat.major_faults);
  stat_ = stat;
}

// By the growth of the peak since the last such call. With huge pages that allows for more faults
// than there are, so a first touch is never taken for a repeated one.
void FollowedProcess::classify_page_faults() {
  if (unclassified_page_faults_ == 0) return;
  const double count = std::exchange(unclassified_page_faults_, 0);
  const double peak_bytes = read_peak_bytes(pid);
  if (peak_bytes == 0) return;
  const double new_count =
      std::min(count, advance(classified_peak_bytes_, peak_bytes) / ::getpagesize());
  totals.phases[phase].new_page_faults += new_count;
  totals.phases[phase].repeated_page_faults += count - new_count;
}

std::vector<int> FollowedProcess::scan() {
  if (has_ended()) return {};
  drain();
  const double now = get_seconds();
  const double elapsed_seconds = now - std::exchange(last_scan_seconds_, now);
  scan_process_times();
  scan_teams();
  if (totals.peak_bytes == 0) read_memory();
  classify_page_faults();
  const std::vector<int> tasks =
      has_ended() ? std::vector<int>{}
                  : os_detail::list_numeric_entries(os_detail::proc_directory(pid) + "/task");
  // A zombie may still have other threads.
  if (state == 'Z' && tasks.size() > 1)
    space.set_task(tasks.front() != pid ? tasks.front() : tasks.back());
  std::vector<int> children;
  busy_counts_.clear();
  for (const int task : tasks) {
    scan_thread(task, threads[task], elapsed_seconds);
    const std::string list = base_detail::read_file(get_task_directory(pid, task) + "/children");
    for (std::string_view rest = list; const auto child = base_detail::consume_integer(rest);)
      children.push_back(static_cast<int>(*child));
  }
  if (tasks.empty() || (state == 'Z' && tasks.size() == 1)) state = 'X';
  for (auto thread = threads.begin(); thread != threads.end();) {
    const bool is_alive = std::ranges::binary_search(tasks, thread->first);
    if (!is_alive || has_ended()) end_thread(thread->first, thread->second);
    // The report needs the threads that the process had in the end.
    thread = is_alive || has_ended() ? std::next(thread) : threads.erase(thread);
  }
  return children;
}

bool FollowedProcess::read_memory() {
  totals.peak_bytes = std::max(totals.peak_bytes, read_peak_bytes(pid));
  return memory.read_status(os_detail::proc_directory(pid));
}

void FollowedProcess::release_attachment(bool has_exited) {
  if (!attachment) return;
  using region_detail::ReportTrigger;
  add_segment_totals(*attachment, space, {}, take_tick_scale(),
                     has_exited ? ReportTrigger::exit : ReportTrigger::interruption, 0, totals);
  attachment.reset();
  team_seconds_.clear();
}

void FollowedProcess::note_ended_child(const FollowedProcess& child) {
  known_children_cpu_ += child.cpu_ + child.known_children_cpu_ + child.unseen_children_cpu_;
}

}  // namespace pintick::profiler
