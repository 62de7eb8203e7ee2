#include "monitor/monitor.hpp"

#include <linux/futex.h>
#include <poll.h>
#include <sys/syscall.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <ranges>
#include <utility>

#include "monitor/clock.hpp"

#include "pintick/os/procfs/proc.hpp"

namespace pintick::profiler {
namespace {

// Rings are emptied this often, which also shows new threads and processes.
constexpr double tick_seconds = 0.05;
// Reading /proc costs more, so it is done less often once the command has settled.
constexpr double scan_seconds = 0.25;
constexpr double settling_seconds = 1;

bool has_request(std::uint32_t requests, Request request) {
  return (requests & std::to_underlying(request)) != 0;
}

void acknowledge(Segment& segment, std::uint32_t ticket) {
  segment.acknowledged_count.store(ticket);
  ::syscall(SYS_futex, &segment.acknowledged_count, FUTEX_WAKE, INT_MAX);
}

Sampling get_requested_sampling() {
  const std::string requested = region_detail::get_environment_value("PINTICK_SAMPLER");
  return requested == "none"     ? Sampling::none
         : requested == "signal" ? Sampling::signal
                                 : Sampling::perf;
}

// Ranks wait for each other, so interruptions at different moments would add up.
double get_seconds_to_next_tick() {
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME, &now);
  return tick_seconds - std::fmod(1e-9 * static_cast<double>(now.tv_nsec), tick_seconds);
}

double read_start_seconds(const os_detail::TaskStat& stat) {
  // The kernel rounds it down to 10 ms.
  constexpr double rounding_seconds = 0.005;
  timespec uptime{};
  ::clock_gettime(CLOCK_BOOTTIME, &uptime);
  const double age = static_cast<double>(uptime.tv_sec) +
                     1e-9 * static_cast<double>(uptime.tv_nsec) - stat.start_seconds;
  return get_seconds() - (stat.parent_pid != 0 ? std::max(0.0, age - rounding_seconds) : 0);
}

// Asks the process to count the resident pages of its shared memory, once it has more.
void exchange_resident_count(FollowedProcess& process, bool may_ask) {
  ResidentCount& resident = process.attachment->segment.resident;
  if (resident.range_count.get() != 0) return;
  if (resident.bytes.get() > 0) process.memory.record_resident_bytes(resident.bytes.get());
  if (!may_ask || !process.read_memory()) return;
  std::size_t count = 0;
  for (const os_detail::MemoryMapping& mapping :
       process.memory.list_segments(os_detail::proc_directory(process.pid))) {
    if (mapping.start != process.attachment->segment.address && count < std::size(resident.ranges))
      resident.ranges[count++] = {mapping.start, mapping.end};
  }
  resident.bytes.set(0);
  resident.range_count.set(count);
}

}  // namespace

Monitor::Rank::Rank(FollowedProcess& process, Sampling sampling, bool is_command)
    : observer(process, sampling, is_command), pidfd(::syscall(SYS_pidfd_open, process.pid, 0)) {}

Monitor::Monitor(int pid, tools::Descriptor receiver, tools::Descriptor supervisor,
                 std::size_t word_count)
    : receiver_(std::move(receiver)),
      supervisor_(std::move(supervisor)),
      sampling_(get_requested_sampling()) {
  take_tick_scale();
  if (supervisor_) {
    supervisor_pid_ = ::getppid();
    processes_.emplace_back(pid, nullptr, sampling_, get_seconds(), true);
  } else {
    follow_process(pid, nullptr);
    has_started_ = true;
  }
  ranks_.emplace_back(processes_.front(), sampling_, true);
  if (supervisor_) ranks_.front().observer.await_exec(word_count);
  // Also if the program cannot be started, an earlier run's file must not pass for this one's.
  if (supervisor_ && ranks_.front().observer.rank == 0) {
    const Output output(ranks_.front().observer.variables, ranks_.front().observer.directory);
    output.remove("");
    output.remove_trace();
  }
  const int is_ready = 1;
  ::send(supervisor_.get(), &is_ready, sizeof is_ready, MSG_NOSIGNAL);
}

FollowedProcess& Monitor::follow_process(int pid, FollowedProcess* parent) {
  return processes_.emplace_back(
      pid, parent, sampling_,
      read_start_seconds(os_detail::read_task_stat(os_detail::proc_directory(pid))));
}

FollowedProcess* Monitor::find_process(int pid) {
  const auto found = std::ranges::find_if(processes_, [&](const FollowedProcess& process) {
    return process.pid == pid && !process.has_ended();
  });
  return found != processes_.end() ? &*found : nullptr;
}

Monitor::Rank* Monitor::find_own_rank(const FollowedProcess& process) {
  const auto found = std::ranges::find_if(
      ranks_, [&](const Rank& rank) { return &rank.observer.process == &process; });
  return found != ranks_.end() ? &*found : nullptr;
}

Monitor::Rank& Monitor::find_rank(const FollowedProcess& process) {
  Rank* own = find_own_rank(process);
  return own != nullptr ? *own : find_rank(*process.parent);
}

Members Monitor::list_members(const Rank& rank) {
  Members members;
  for (FollowedProcess& process : processes_) {
    if (&find_rank(process) == &rank) members.push_back(&process);
  }
  return members;
}

// A script around MPI programs gets a report only for work of its own.
bool Monitor::is_reported(const Rank& rank) const {
  constexpr double min_script_seconds = 0.5;
  if (!has_inner_ranks_ || rank.observer.get_mpi() != nullptr) return true;
  double seconds = 0;
  for (const auto& [key, sampled] : rank.observer.process.totals.phases[main_phase].samples)
    seconds += is_on_cpu(key.activity) ? sampled : 0;
  return rank.observer.has_ended() && !rank.observer.process.is_launcher &&
         seconds >= min_script_seconds;
}

void Monitor::wait_for_events(double timeout_seconds) {
  std::vector<pollfd> descriptors{{receiver_.get(), POLLIN, 0}, {supervisor_.get(), POLLIN, 0}};
  std::vector<std::pair<FollowedProcess*, FollowedThread*>> owners;
  for (FollowedProcess& process : processes_) {
    for (auto& [task, thread] : process.threads) {
      if (!thread.sampler || thread.has_hung_up) continue;
      descriptors.push_back({thread.sampler->get_descriptor(), POLLIN, 0});
      owners.emplace_back(&process, &thread);
    }
  }
  const timespec timeout{0, static_cast<long>(1e9 * std::max(0.0, timeout_seconds))};
  if (::ppoll(descriptors.data(), descriptors.size(), &timeout, nullptr) <= 0) return;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const short events = descriptors[i + 2].revents;
    if ((events & ~POLLIN) != 0) owners[i].second->has_hung_up = needs_scan_ = true;
    if (events != 0) needs_scan_ = owners[i].first->drain() || needs_scan_;
  }
  if (descriptors[1].revents != 0) receive_supervisor_messages();
  if (descriptors[0].revents != 0) receive_segments();
}

void Monitor::receive_supervisor_messages() {
  using Kind = SupervisorMessage::Kind;
  SupervisorMessage message{};
  ssize_t size = 0;
  while ((size = ::recv(supervisor_.get(), &message, sizeof message, MSG_DONTWAIT)) > 0) {
    const double instant = 1e-9 * static_cast<double>(message.monotonic_nanoseconds);
    FollowedProcess& command = processes_.front();
    if (message.kind == Kind::started) {
      command.start_seconds = instant;
      has_started_ = needs_scan_ = true;

      ranks_.front().delivery.emplace(ranks_.front().observer, false);
    } else if (message.kind == Kind::signal_received) {
      // The program may die of the signal, or ask for the save itself.
      constexpr double delay_seconds = 0.2;
      if (is_signal_listed(message.value,
                           ranks_.front().observer.variables.get("PINTICK_REPORT_ON")))
        requested_save_seconds_ = get_seconds() + delay_seconds;
      if (message.value == SIGTERM) fatal_signal_ = SIGTERM;
      if (message.value == SIGTERM)
        ranks_.front().observer.observe(list_members(ranks_.front()), false);
    } else {
      if (!has_inner_ranks_)
        command.totals.peak_bytes = std::max(command.totals.peak_bytes, message.peak_bytes);
      end_command(message.kind == Kind::exited ? ExitStatus{message.value}
                                               : ExitStatus{std::nullopt, message.value},
                  instant);
    }
  }
  if (size < 0) return;
  // The kernel kills the command when the supervisor dies, unless another signal has ended it
  // first.
  supervisor_ = tools::Descriptor();
  Rank& rank = ranks_.front();
  if (rank.observer.has_ended()) return;
  const double instant = get_seconds();
  constexpr int exit_timeout_ms = 200;
  pollfd process{rank.pidfd.get(), POLLIN, 0};
  ::poll(&process, 1, exit_timeout_ms);
  const ExitStatus status = read_exit_status(rank.observer.process.pid, rank.pidfd.get());
  end_command(status.code || status.signal
                  ? status
                  : ExitStatus{std::nullopt, fatal_signal_ != 0 ? fatal_signal_ : SIGKILL},
              instant);
}

void Monitor::end_command(const ExitStatus& status, double instant) {
  if (is_supervisor_stopped_) ::kill(supervisor_pid_, SIGCONT);
  if (!ranks_.front().observer.has_ended()) ranks_.front().observer.end(status, instant);
  scan_processes();
  for (Rank& rank : ranks_) {
    if (rank.observer.has_ended()) continue;
    rank.observer.observe(list_members(rank), true);
    rank.observer.end(status.signal ? status : ExitStatus{}, instant);
  }
}

void Monitor::receive_segments() {
  for (;;) {
    int segment_id = -1;
    iovec content{&segment_id, sizeof segment_id};
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(ucred))];
    msghdr message{nullptr, 0, &content, 1, control, sizeof control, 0};
    if (::recvmsg(receiver_.get(), &message, MSG_DONTWAIT) < 0) return;
    const cmsghdr* header = CMSG_FIRSTHDR(&message);
    if (header == nullptr || header->cmsg_type != SCM_CREDENTIALS) continue;
    ucred sender{};
    std::memcpy(&sender, CMSG_DATA(header), sizeof sender);
    FollowedProcess* process = find_process(sender.pid);
    if (process != nullptr && process->attachment && process->attachment->id == segment_id)
      continue;
    // Any user of the host can send to an abstract socket.
    if (process == nullptr) scan_processes();
    process = find_process(sender.pid);
    if (process == nullptr && sender.uid != ::geteuid()) continue;
    std::unique_ptr<Attachment> attachment = Attachment::attach(segment_id, sender.pid);
    if (!attachment) continue;
    // Such a process is an orphan, or a task that a batch system's daemon has started.
    if (process == nullptr) process = &follow_process(sender.pid, &processes_.front());
    if (Rank* rank = find_own_rank(*process);
        rank != nullptr && rank->observer.get_mpi() != nullptr)
      continue;
    process->release_attachment(false);
    process->attachment = std::move(attachment);
    std::error_code error;
    process->directory_at_attach =
        std::filesystem::read_symlink(os_detail::proc_directory(sender.pid) + "/cwd", error);
  }
}

void Monitor::start_rank(FollowedProcess& process) {
  Rank& command = ranks_.front();
  Rank* rank = find_own_rank(process);
  if (command.delivery && (rank == &command || command.observer.get_mpi() == nullptr)) {
    command.delivery->withdraw();
    if (rank != &command) command.delivery.reset();
  }
  if (rank == nullptr) {
    rank = &ranks_.emplace_back(process, sampling_, false);
    has_inner_ranks_ = true;
  }
  if (!process.directory_at_attach.empty()) rank->observer.directory = process.directory_at_attach;
  rank->observer.start_main_phase(list_members(*rank));
  // A script may start several jobs, and none of them must replace another's report.
  const bool is_first_rank = rank->observer.rank == 0 &&
                             (rank->observer.rank_count > 1 || rank->observer.launch.size == 1);
  const bool is_output_taken =
      is_first_rank && !used_outputs_.insert(rank->observer.variables.get("PINTICK_OUTPUT")).second;
  rank->delivery.emplace(rank->observer, is_output_taken);
}

void Monitor::serve_requests(FollowedProcess& process) {
  Segment& segment = process.attachment->segment;
  segment.heartbeat.fetch_add(1);
  const std::uint32_t ticket = segment.request_count.load();
  const std::uint32_t requests = segment.requests.exchange(0);
  if (requests == 0) {
    Rank* own = find_own_rank(process);
    const bool is_held = own != nullptr && own->is_held;
    if (!is_held && ticket != segment.acknowledged_count.load()) acknowledge(segment, ticket);
    return;
  }
  const double instant = get_seconds();
  for (FollowedProcess* member : list_members(find_rank(process))) member->scan();
  if (has_request(requests, Request::start_main_phase)) start_rank(process);
  Rank& rank = find_rank(process);
  const Members members = list_members(rank);
  const bool is_exit = has_request(requests, Request::exit);
  exchange_resident_count(process, rank.observer.get_mpi() != nullptr && !is_exit);
  if (!has_request(requests, Request::start_main_phase)) rank.observer.observe(members, true);
  if (has_request(requests, Request::end_main_phase)) rank.observer.end_main_phase(members);
  if (has_request(requests, Request::save) && rank.delivery) {
    rank.delivery->save_on_request(members);
    rank.last_request_seconds = get_seconds();
  }
  process.has_called_exit = process.has_called_exit || is_exit;
  // Only a supervisor keeps a script or a launcher waiting for the report, and after MPI_Abort the
  // launcher kills that too. So the process itself must wait.
  const bool is_supervised =
      &rank == &ranks_.front() && supervisor_pid_ != 0 && !segment.mpi.has_aborted.get();
  if (is_exit && &rank.observer.process == &process && !is_supervised &&
      !rank.observer.has_ended()) {
    rank.observer.end({segment.exit_status}, instant);
    rank.is_held = true;
    return;
  }
  acknowledge(segment, ticket);
}

void Monitor::retire_process(FollowedProcess& process) {
  FollowedProcess& heir = *process.parent;
  for (FollowedProcess& other : processes_) {
    if (other.parent == &process) other.parent = &heir;
  }
  if (Rank* rank = find_own_rank(process)) {
    ranks_.remove_if([&](const Rank& one) { return &one == rank; });
  } else {
    process.release_attachment(process.has_called_exit);
    if (!process.is_launcher || !has_inner_ranks_) heir.totals.add(process.totals);
  }
  processes_.remove_if([&](const FollowedProcess& one) { return &one == &process; });
}

void Monitor::scan_processes() {
  needs_scan_ = false;
  // Children first, so that a parent knows of those that it has waited for.
  std::vector<FollowedProcess*> pending;
  for (FollowedProcess& process : processes_) {
    if (!process.has_ended()) pending.push_back(&process);
  }
  while (!pending.empty()) {
    FollowedProcess& process = *pending.back();
    pending.pop_back();
    for (const int child : process.scan()) {
      const bool is_known = std::ranges::contains(processes_, child, &FollowedProcess::pid);
      // A zombie has been followed to its end already, or is counted once it has been waited for.
      if (!is_known && !std::string_view("ZX").contains(
                           os_detail::read_task_stat(os_detail::proc_directory(child)).state))
        pending.push_back(&follow_process(child, &process));
    }
    if (!process.has_ended() || process.parent == nullptr) continue;
    process.parent->note_ended_child(process);
    if (find_own_rank(process) == nullptr) retire_process(process);
  }
}

// SIGSTOP cannot be caught, and so the supervisor cannot pass it on.
void Monitor::mirror_stop() {
  const auto is_stopped = [&] {
    return os_detail::read_task_stat(os_detail::proc_directory(supervisor_pid_)).state == 'T';
  };
  if (!supervisor_) return;
  const bool was_stopped = std::exchange(is_supervisor_stopped_, is_stopped());
  const FollowedProcess& command = processes_.front();
  if (is_supervisor_stopped_ && command.has_ended()) ::kill(supervisor_pid_, SIGCONT);
  if (!is_supervisor_stopped_ || was_stopped || command.state == 'T' || command.has_ended()) return;
  ::kill(command.pid, SIGSTOP);
  if (!is_stopped()) ::kill(command.pid, SIGCONT);
}

void Monitor::tend_ranks() {
  const double now = get_seconds();
  const bool is_save_due = requested_save_seconds_ != 0 && now >= requested_save_seconds_;
  if (is_save_due) requested_save_seconds_ = 0;
  std::vector<FollowedProcess*> retired;
  for (Rank& rank : std::views::reverse(ranks_)) {
    RankObserver& observer = rank.observer;
    const bool is_command = &rank == &ranks_.front();
    if (observer.process.has_ended() && !observer.has_ended() &&
        (!is_command || supervisor_pid_ == 0)) {
      // The kernel may not have finished with it yet.
      constexpr double max_zombie_seconds = 0.2;
      const ExitStatus status = read_exit_status(observer.process.pid, rank.pidfd.get());
      if (rank.death_seconds == 0) rank.death_seconds = now;
      if (status.code || status.signal || now > rank.death_seconds + max_zombie_seconds)
        observer.end(status, rank.death_seconds);
    }
    if (rank.is_delivered) {
      if (!is_command && observer.process.has_ended()) retired.push_back(&observer.process);
    } else if (observer.has_ended()) {
      if (!rank.delivery && is_reported(rank)) rank.delivery.emplace(observer, has_inner_ranks_);
      rank.is_delivered = !rank.delivery || rank.delivery->try_to_finish(list_members(rank));
    } else if (rank.delivery && !observer.process.has_ended()) {
      constexpr double same_signal_seconds = 0.5;
      if (is_save_due && now - rank.last_request_seconds > same_signal_seconds) {
        observer.observe(list_members(rank), true);
        rank.delivery->save_on_request(list_members(rank));
      }
      if (rank.delivery->is_save_due()) rank.delivery->save_periodically(list_members(rank));
    }
  }
  for (FollowedProcess* process : retired) retire_process(*process);
}

void Monitor::run() {
  double next_tick = 0;
  double next_scan = 0;
  double next_stop_sample = 0;
  while (!std::ranges::all_of(ranks_, &Rank::is_delivered)) {
    constexpr double delivery_poll_seconds = 0.002;
    double timeout_seconds = next_tick - get_seconds();
    if (sampling_ == Sampling::signal)
      timeout_seconds = std::min(timeout_seconds, next_stop_sample - get_seconds());
    for (const Rank& rank : ranks_) {
      // Less often in a larger job, to spare the file server.
      if (rank.observer.has_ended() && !rank.is_delivered)
        timeout_seconds =
            std::min(timeout_seconds, delivery_poll_seconds * rank.observer.rank_count);
    }
    wait_for_events(has_started_ ? timeout_seconds : tick_seconds);
    if (!has_started_) continue;
    const double now = get_seconds();
    if (now >= next_tick) {
      next_tick = now + get_seconds_to_next_tick();
      for (FollowedProcess& process : processes_) needs_scan_ = process.drain() || needs_scan_;
      const bool is_settled = sampling_ == Sampling::perf &&
                              processes_.front().totals.sampling_error == 0 &&
                              now - processes_.front().start_seconds > settling_seconds;
      if (needs_scan_ || !is_settled || now >= next_scan) {
        next_scan = now + scan_seconds - tick_seconds / 2;
        scan_processes();
        mirror_stop();
        for (Rank& rank : ranks_) {
          rank.observer.measure_peak(list_members(rank));
          rank.observer.record_memory(list_members(rank));
        }
      }
    }
    if (sampling_ == Sampling::signal && now >= next_stop_sample) {
      double period_seconds = tick_seconds;
      for (FollowedProcess& process : processes_)
        period_seconds = std::min(period_seconds, process.sample_by_stopping());
      next_stop_sample = get_seconds() + period_seconds;
    }
    for (FollowedProcess& process : processes_) {
      if (process.attachment) serve_requests(process);
    }
    tend_ranks();
    for (Rank& rank : ranks_) {
      if (!rank.is_delivered || !std::exchange(rank.is_held, false)) continue;
      Segment& segment = rank.observer.process.attachment->segment;
      acknowledge(segment, segment.request_count.load());
    }
  }
}

}  // namespace pintick::profiler
