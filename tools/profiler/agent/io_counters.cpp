#include "agent/io_counters.hpp"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <string_view>
#include <utility>

#include "agent/monitor_client.hpp"
#include "agent/parameter_lists.hpp"
#include "segment.hpp"

namespace pintick::profiler {
namespace {

// In nanoseconds. A shorter call has not slept, and a clock reading of this age is still exact
// enough.
constexpr std::int64_t min_blocking_time = 20'000;
constexpr std::int64_t max_reading_age = 100'000;
constexpr std::int64_t snapshot_period = 4'000'000;
constexpr std::int64_t child_attach_delay = 20'000'000;

constinit std::atomic<int> timed_pid{0};  // 0 while I/O is not timed.
constinit std::atomic<std::int64_t> attach_instant{0};

// A descriptor's file in the attached segment, null if it is unknown, or else `untimed_file`.
constinit std::atomic<FileTimes*> descriptor_files[4096]{};
constinit FileTimes untimed_file{};

struct IoThread {
  bool is_counting;  // A signal handler's call, or a preloaded library's, is then not counted.
  std::int64_t reading_instant;
  std::int64_t off_cpu_time;  // At reading_instant, from an arbitrary origin.
  std::int64_t pending_time;  // These two are not yet in a snapshot.
  std::int64_t pending_blocked_time;
};
constinit thread_local IoThread io_thread{};

std::int64_t read_clock(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// Returns the thread's time without a CPU since its last reading.
std::int64_t update_off_cpu_time(std::int64_t now) {
  const std::int64_t off_cpu_time = now - read_clock(CLOCK_THREAD_CPUTIME_ID);
  io_thread.reading_instant = now;
  return off_cpu_time - std::exchange(io_thread.off_cpu_time, off_cpu_time);
}

// Such a stack may have no room for a path, or for attaching.
bool is_on_signal_stack() {
  stack_t stack{};
  return ::sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_ONSTACK) != 0;
}

FileTimes* find_file(IoLog& log, std::string_view path, std::string_view suffix = "",
                     std::uint32_t sixteenths = 16) {
  Word hash = suffix.size();
  for (const char byte : path) hash = mix_hash(hash + static_cast<unsigned char>(byte));
  FileTimes* file = log.files.find({hash}, sixteenths);
  if (file == nullptr || file->is_ready.get()) return file;
  std::ranges::copy(suffix, std::ranges::copy(path, file->path).out);
  file->is_ready.set(true);
  return file;
}

// A pipe, socket or terminal is timed only as standard output or error: a wait to read from it is a
// wait for another process.
[[gnu::noinline]] FileTimes* resolve_descriptor(IoLog& log, int descriptor) {
  char link[32];
  char target[sizeof FileTimes::path - 2];
  std::snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  const ssize_t size = ::readlink(link, target, sizeof target);
  const std::string_view path(target, size > 0 ? static_cast<std::size_t>(size) : 0);
  FileTimes* file = nullptr;
  if (!path.starts_with('/') || path.starts_with("/dev/pt") || path.starts_with("/dev/tty")) {
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) return &untimed_file;
    file = find_file(log, descriptor == STDOUT_FILENO ? "(standard output)" : "(standard error)");
  } else if (path.starts_with("/proc/") || path.starts_with("/sys/")) {
    file = find_file(log, {target, path.find('/', 1) + 1}, "*");
  } else {
    file = find_file(log, path, "", 12);
    if (file == nullptr) file = find_file(log, {target, path.rfind('/') + 1}, "*", 15);
  }
  return file != nullptr ? file : find_file(log, "(other files)");
}

FileTimes* find_descriptor_file(IoLog& log, int descriptor, bool may_be_cached) {
  const auto index = static_cast<std::size_t>(descriptor);
  const bool has_entry = index < std::size(descriptor_files);
  FileTimes* file = has_entry && may_be_cached ? descriptor_files[index].load() : nullptr;
  if (file != nullptr || is_on_signal_stack()) return file;
  file = resolve_descriptor(log, descriptor);
  // After vfork the memory is the parent's, but the descriptors are not.
  if (has_entry && ::getpid() == timed_pid.load()) descriptor_files[index].store(file);
  return file;
}

struct FinishedCall {
  IoOperation operation;
  FileTimes* file;
  std::int64_t end;
  std::int64_t time;
  std::uint64_t bytes;
};

// False if the monitor has yet to read all snapshots.
[[gnu::noinline]] bool take_snapshot(IoLog& log, const FinishedCall& call, std::int64_t time,
                                     std::int64_t blocked_time) {
  using State = IoSnapshot::State;
  if (std::cmp_greater_equal(log.ready_count.load(), std::size(log.snapshots))) return false;
  IoSnapshot* const snapshot = std::ranges::find_if(log.snapshots, [](IoSnapshot& candidate) {
    return candidate.state.replace(State::free, State::claimed);
  });
  if (snapshot == std::end(log.snapshots)) return false;
  snapshot->task = ::gettid();
  snapshot->operation = call.operation;
  snapshot->file = call.file;
  snapshot->instant = call.end;
  snapshot->nanoseconds = time;
  snapshot->blocked_nanoseconds = blocked_time;
  snapshot->call_nanoseconds = call.time;
  snapshot->call_bytes = call.bytes;
  ::getcontext(&snapshot->context);
  // Unlike memcpy, this stops at the end of the stack, wherever that is.
  const iovec copy{snapshot->stack, sizeof snapshot->stack};
  const iovec stack{reinterpret_cast<void*>(snapshot->get_stack_pointer()), sizeof snapshot->stack};
  snapshot->stack_bytes = static_cast<std::size_t>(
      std::max(0L, ::syscall(SYS_process_vm_readv, snapshot->task, &copy, 1, &stack, 1, 0)));
  snapshot->state.set(State::ready);
  log.ready_count.fetch_add(1);
  return true;
}

void count_call(IoLog& log, const FinishedCall& call, std::int64_t blocked_time) {
  constexpr auto relaxed = std::memory_order_relaxed;
  FileTimes::Operation& times = call.file->operations[std::to_underlying(call.operation)];
  const bool is_first = times.calls.fetch_add(1, relaxed) == 0;
  times.bytes.fetch_add(call.bytes, relaxed);
  times.nanoseconds.fetch_add(call.time, relaxed);
  if (blocked_time > 0) times.blocked_nanoseconds.fetch_add(blocked_time, relaxed);
  // Most files get no other snapshot. Half of them stay free for those of the period.
  const bool is_transfer = call.bytes > 0 || call.operation == IoOperation::fsync;
  if (is_first && is_transfer &&
      std::cmp_less(log.ready_count.load(), std::size(log.snapshots) / 2) &&
      take_snapshot(log, call, call.time, blocked_time)) {
    return;
  }
  io_thread.pending_time += call.time;
  io_thread.pending_blocked_time += blocked_time;
  if (io_thread.pending_time >= snapshot_period &&
      take_snapshot(log, call, io_thread.pending_time, io_thread.pending_blocked_time)) {
    io_thread.pending_time = io_thread.pending_blocked_time = 0;
  }
}

IoLog* find_io_log(std::int64_t start, std::int64_t end) {
  Segment* segment = attached_segment.load(std::memory_order_acquire);
  if (segment != nullptr) return &segment->io;
  std::int64_t unset = 0;
  attach_instant.compare_exchange_strong(unset, start + child_attach_delay);
  if (end < attach_instant.load() || ::getpid() != timed_pid.load() || is_on_signal_stack())
    return nullptr;
  segment = attach_segment(false);
  if (segment == nullptr) attach_instant.store(INT64_MAX);
  return segment != nullptr ? &segment->io : nullptr;
}

int get_descriptor(Word value, DescriptorSource source) {
  if (source == DescriptorSource::argument || source == DescriptorSource::result)
    return static_cast<int>(value);
  return value != 0 ? reinterpret_cast<const std::FILE*>(value)->_fileno : -1;
}

// Returns the file that it had, which a closed descriptor can no longer tell.
FileTimes* release_descriptor(int descriptor) {
  const auto index = static_cast<std::size_t>(descriptor);
  return index < std::size(descriptor_files) ? descriptor_files[index].exchange(nullptr) : nullptr;
}

}  // namespace

[[gnu::noinline, gnu::section(PINTICK_IO_SECTION)]] Word time_io_call(Word function,
                                                                      const Word* arguments,
                                                                      IoOperation operation,
                                                                      DescriptorSource source) {
  const auto forward = [&] {
    return reinterpret_cast<Word (*)(EACH_6(WORD))>(function)(
        arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
  };
  const bool is_open = operation == IoOperation::open;
  const bool is_close = operation == IoOperation::close;
  int descriptor = is_open ? -1 : get_descriptor(arguments[0], source);
  const auto index = static_cast<std::size_t>(descriptor);
  FileTimes* file = is_close                              ? release_descriptor(descriptor)
                    : index < std::size(descriptor_files) ? descriptor_files[index].load()
                                                          : nullptr;
  if (!is_io_timed() || io_thread.is_counting || file == &untimed_file ||
      (is_close && file == nullptr)) {
    return forward();
  }
  io_thread.is_counting = true;
  std::int64_t start = read_clock();
  if (start - io_thread.reading_instant > max_reading_age) {
    update_off_cpu_time(start);
    start = read_clock();
  }
  // The call may be cancelled, or be left by longjmp.
  io_thread.is_counting = false;
  const Word result = forward();
  const int call_errno = errno;
  io_thread.is_counting = true;
  const std::int64_t end = read_clock();
  const std::int64_t blocked_time =
      end - start < min_blocking_time
          ? 0
          : std::clamp<std::int64_t>(update_off_cpu_time(end), 0, end - start);
  if (IoLog* log = is_io_timed() ? find_io_log(start, end) : nullptr) {
    if (is_open) descriptor = get_descriptor(result, source);
    // The C library may have closed and reused the descriptor unseen.
    const bool may_be_cached = !is_open && io_thread.pending_time + end - start < snapshot_period;
    if (!is_close)
      file = descriptor < 0 ? find_file(*log, "(failed calls)")
                            : find_descriptor_file(*log, descriptor, may_be_cached);
    const bool has_bytes = (operation == IoOperation::read || operation == IoOperation::write) &&
                           static_cast<ssize_t>(result) > 0;
    if (file != nullptr && file != &untimed_file)
      count_call(*log, {operation, file, end, end - start, has_bytes ? result : 0}, blocked_time);
  }
  io_thread.is_counting = false;
  errno = call_errno;
  return result;
}

void enable_io_timing(bool is_command) {
  forget_descriptors(0, ~0U);
  io_thread = {};
  attach_instant.store(is_command ? 1 : 0);
  timed_pid.store(::getpid());
}

void disable_io_timing() { timed_pid.store(0); }

bool is_io_timed() { return timed_pid.load() != 0; }

void restart_io_timing() {
  if (is_io_timed()) enable_io_timing(false);
}

void forget_descriptors(unsigned first, unsigned last) {
  for (std::size_t i = first; i <= last && i < std::size(descriptor_files); ++i) {
    if (descriptor_files[i].load(std::memory_order_relaxed) != nullptr)
      descriptor_files[i].store(nullptr);
  }
}

}  // namespace pintick::profiler
