#include "agent/monitor_client.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "agent/loader.hpp"
#include "channel.hpp"
#include "pintick/os/procfs/shared_memory.hpp"
#include "segment.hpp"

namespace pintick::profiler {

std::atomic<Segment*> attached_segment{nullptr};

namespace {

enum class Attachment { untried, in_progress, done };

constinit std::atomic<Attachment> attachment{Attachment::untried};
constinit std::atomic<bool> is_monitor_gone{false};
constinit MonitorAddress monitor_address;
int segment_id = -1;
int attached_pid = 0;

// Leaves errno as it was, and keeps the system calls from being cancellation points.
class SyscallGuard {
 public:
  SyscallGuard() { ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation_); }
  SyscallGuard(const SyscallGuard&) = delete;
  SyscallGuard& operator=(const SyscallGuard&) = delete;
  ~SyscallGuard() {
    ::pthread_setcancelstate(cancellation_, nullptr);
    errno = errno_;
  }

 private:
  int errno_ = errno;
  int cancellation_ = 0;
};

// False if nothing listens. Without a free descriptor, the monitor's next scan finds the request.
bool wake_monitor() {
  const int sender = ::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (sender < 0) return true;
  const bool is_refused = ::sendto(sender, &segment_id, sizeof segment_id, MSG_NOSIGNAL,
                                   monitor_address.get_pointer(), monitor_address.get_size()) < 0 &&
                          errno != EAGAIN;
  ::close(sender);
  return !is_refused;
}

bool wait_for_monitor(Segment& segment, Request request) {
  constexpr timespec poll_interval{0, 100'000'000};
  // A monitor that is silent for 10 s is stopped or stuck, and the application must go on.
  constexpr int max_silent_polls = 100;
  // The monitor of a process that has changed its network namespace still scans the segment.
  constexpr int max_refused_polls = 5;
  segment.requests.fetch_or(std::to_underlying(request));
  const std::uint32_t ticket = segment.request_count.fetch_add(1) + 1;
  std::uint32_t heartbeat = segment.heartbeat.load();
  for (int silent_polls = 0;;) {
    const std::uint32_t acknowledged = segment.acknowledged_count.load();
    if (static_cast<std::int32_t>(acknowledged - ticket) >= 0) return true;
    const int limit = wake_monitor()                   ? max_silent_polls
                      : segment.monitor_pid.get() != 0 ? max_refused_polls
                                                       : 0;
    if (silent_polls >= limit) return false;
    const bool has_timed_out = ::syscall(SYS_futex, &segment.acknowledged_count, FUTEX_WAIT,
                                         acknowledged, &poll_interval) != 0 &&
                               errno != EAGAIN;
    const std::uint32_t latest = segment.heartbeat.load();
    silent_polls = std::exchange(heartbeat, latest) != latest ? 0 : silent_polls + has_timed_out;
  }
}

// Through two raw forks, so that the application gets no child, no SIGCHLD and no atfork call.
void start_monitor() {
  monitor_address = MonitorAddress::make_unique();
  const int receiver = monitor_address.bind_socket();
  if (receiver < 0) return;
  static char path[max_path_bytes];
  char pid[16];
  char descriptor[16];
  std::snprintf(path, sizeof path, "%s%s", get_module_directory(), monitor_program);
  std::snprintf(pid, sizeof pid, "%d", ::getpid());
  std::snprintf(descriptor, sizeof descriptor, "%d", receiver);
  char* const arguments[] = {path, pid, descriptor, nullptr};
  const long child = ::syscall(SYS_clone, 0, 0, 0, 0, 0);
  if (child == 0) {
    // With the agent and a preloaded PMPI tool, the monitor would start a monitor of its own.
    for (char** variable = environ; *variable != nullptr; ++variable) {
      if (std::strncmp(*variable, "LD_PRELOAD=", 11) == 0)
        *variable = const_cast<char*>("LD_PRELOAD=");
    }
    if (::syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0)
      ::syscall(SYS_execve, path, arguments, environ);
    ::syscall(SYS_exit_group, 0);
  }
  while (child > 0 && ::waitpid(static_cast<int>(child), nullptr, __WALL) < 0 && errno == EINTR) {
  }
  ::close(receiver);
}

Segment* create_segment() {
  const std::size_t trace_capacity = region_detail::read_trace_capacity();
  segment_id = ::shmget(IPC_PRIVATE, sizeof(Segment) + trace_capacity * sizeof(TracedCall),
                        SHM_NORESERVE | 0600);
  if (segment_id < 0) return nullptr;
  void* memory = ::shmat(segment_id, nullptr, 0);
  // Linux frees it after the last detach, and lets the monitor attach until then.
  ::shmctl(segment_id, IPC_RMID, nullptr);
  if (to_word(memory) == ~Word{0}) return nullptr;
  auto* segment = static_cast<Segment*>(memory);
  std::snprintf(segment->release, sizeof segment->release, "%s", PINTICK_RELEASE);
  segment->address = to_word(memory);
  segment->trace_capacity = trace_capacity;
  return segment;
}

Segment* connect_segment(bool may_start_monitor) {
  Segment* segment = create_segment();
  if (segment == nullptr) {
    log_message("MPI, OpenMP, I/O and library calls are not counted: no shared memory: %s",
                std::strerror(errno));
    return nullptr;
  }
  monitor_address = MonitorAddress::from_name(get_monitor_name());
  bool is_connected = wait_for_monitor(*segment, Request::read);
  if (!is_connected && may_start_monitor) {
    start_monitor();
    is_connected = wait_for_monitor(*segment, Request::read);
  }
  if (!is_connected) {
    ::shmdt(segment);
    return nullptr;
  }
  // Under Yama only a declared process may read this one's memory.
  ::prctl(PR_SET_PTRACER, segment->monitor_pid.get());
  attached_pid = ::getpid();
  return segment;
}

void count_resident_pages(ResidentCount& resident) {
  const std::size_t range_count = resident.range_count.get();
  if (range_count == 0) return;
  double bytes = 0;
  for (std::size_t i = 0; i < range_count; ++i)
    bytes += os_detail::count_resident_bytes(resident.ranges[i].start, resident.ranges[i].end);
  resident.bytes.set(bytes);
  resident.range_count.set(0);
}

}  // namespace

Segment* attach_segment(bool may_start_monitor) {
  static thread_local bool is_attaching = false;  // A signal handler may come back here.
  if (is_attaching) return nullptr;
  if (attachment.load() == Attachment::untried) start_process();
  for (Attachment state = attachment.load();; state = attachment.load()) {
    if (state == Attachment::in_progress) {
      ::sched_yield();
    } else if (state == Attachment::done &&
               (!may_start_monitor || attached_segment.load() != nullptr)) {
      return attached_segment.load();
    } else if (attachment.compare_exchange_strong(state, Attachment::in_progress)) {
      break;
    }
  }
  const SyscallGuard guard;
  is_attaching = true;
  attached_segment.store(connect_segment(may_start_monitor));
  attachment.store(Attachment::done);
  is_attaching = false;
  return attached_segment.load();
}

void send_request(Request request) {
  Segment* segment = attached_segment.load();
  // A raw clone runs no atfork handler.
  if (segment == nullptr || is_monitor_gone.load() || attached_pid != ::getpid()) return;
  const SyscallGuard guard;
  if (!wait_for_monitor(*segment, request)) return is_monitor_gone.store(true);
  count_resident_pages(segment->resident);
}

// The parent's segment stays mapped, since a hook that called fork may still point into it.
void forget_segment() {
  attached_segment.store(nullptr);
  attachment.store(Attachment::untried);
  is_monitor_gone.store(false);
}

}  // namespace pintick::profiler
