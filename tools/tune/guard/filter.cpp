#include "tune/guard/filter.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <vector>

#include "pintick/base/error.hpp"

namespace pintick::tools::tune {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t native_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t native_architecture = AUDIT_ARCH_AARCH64;
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
constexpr std::uint32_t native_architecture = AUDIT_ARCH_PPC64LE;
#elif defined(__riscv) && __riscv_xlen == 64
constexpr std::uint32_t native_architecture = AUDIT_ARCH_RISCV64;
#else
constexpr std::uint32_t native_architecture = 0;
#endif

// These are newer than some kernel headers. Recent calls have one number on all architectures.
constexpr long fchmodat2_number = 452;
constexpr long setxattrat_number = 463;
constexpr long removexattrat_number = 466;
constexpr long file_setattr_number = 469;
constexpr unsigned long wait_killable_flag = 1UL << 5;  // SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
constexpr unsigned long set_listener_flags_request = SECCOMP_IOW(4, std::uint64_t);
constexpr unsigned long synchronous_wake_up_flag = 1;
// A later call might change files, so it fails with ENOSYS as on an older kernel. So does x32's
// ABI.
constexpr std::uint32_t last_known_number = file_setattr_number;

// FS_IOC_SETFLAGS and FS_IOC_FSSETXATTR change a file through a read-only descriptor.
constexpr std::uint32_t attribute_requests[] = {_IOW('f', 2, long), _IOW('X', 32, char[28])};
// No kernel has this prctl option. It succeeds only under the filter.
constexpr int filter_probe_option = 0x50544744;

const std::vector<GuardedCall>& get_guarded_calls() {
  using enum PathEffect;
  using enum FollowLink;
  constexpr int none = PathOperand::no_argument;
  static const std::vector<GuardedCall> calls = {
      {SYS_openat, {open, 0, 1, always, 2}},
      {SYS_openat2, {open_how, 0, 1, always, 2}},
      {SYS_execve, {execute, none, 0, always}},
      {SYS_execveat, {execute, 0, 1, always}},
      {SYS_newfstatat, {probe, 0, 1}},
      {SYS_statx, {probe, 0, 1}},
      {SYS_faccessat, {probe, 0, 1}},
      {SYS_faccessat2, {probe, 0, 1}},
      {SYS_chdir, {probe, none, 0}},
      {SYS_mkdirat, {create, 0, 1}},
      {SYS_mknodat, {create, 0, 1}},
      {SYS_symlinkat, {create, 1, 2}},
      {SYS_bind, {bind, none, 1}},
      {SYS_unlinkat, {remove, 0, 1}},
      {SYS_linkat, {modify, 0, 1, if_follow_flag, 4}, {{create, 2, 3}}},
      {SYS_renameat2, {remove, 0, 1}, {{replace, 2, 3}}},
      {SYS_truncate, {modify, none, 0, always}},
      {SYS_fchmod, {modify, 0, none}},
      {SYS_fchmodat, {modify, 0, 1, always}},
      {fchmodat2_number, {modify, 0, 1, unless_nofollow_flag, 3}},
      {SYS_fchown, {modify, 0, none}},
      {SYS_fchownat, {modify, 0, 1, unless_nofollow_flag, 4}},
      {SYS_utimensat, {modify, 0, 1, unless_nofollow_flag, 3}},
      {SYS_setxattr, {modify, none, 0, always}},
      {SYS_lsetxattr, {modify, none, 0}},
      {SYS_fsetxattr, {modify, 0, none}},
      {setxattrat_number, {modify, 0, 1, unless_nofollow_flag, 2}},
      {SYS_removexattr, {modify, none, 0, always}},
      {SYS_lremovexattr, {modify, none, 0}},
      {SYS_fremovexattr, {modify, 0, none}},
      {removexattrat_number, {modify, 0, 1, unless_nofollow_flag, 2}},
      {file_setattr_number, {modify, 0, 1, unless_nofollow_flag, 4}},
      {SYS_ioctl, {modify, 0, none}},  // Only `attribute_requests`.
#ifdef SYS_renameat
      {SYS_renameat, {remove, 0, 1}, {{replace, 2, 3}}},
#endif
#ifdef SYS_open
      {SYS_open, {open, none, 0, always, 1}},
      {SYS_creat, {overwrite, none, 0, always}},
      {SYS_stat, {probe, none, 0}},
      {SYS_lstat, {probe, none, 0}},
      {SYS_access, {probe, none, 0}},
      {SYS_mkdir, {create, none, 0}},
      {SYS_mknod, {create, none, 0}},
      {SYS_symlink, {create, none, 1}},
      {SYS_unlink, {remove, none, 0}},
      {SYS_rmdir, {remove, none, 0}},
      {SYS_link, {modify, none, 0}, {{create, none, 1}}},
      {SYS_rename, {remove, none, 0}, {{replace, none, 1}}},
      {SYS_chmod, {modify, none, 0, always}},
      {SYS_chown, {modify, none, 0, always}},
      {SYS_lchown, {modify, none, 0}},
      {SYS_utime, {modify, none, 0, always}},
      {SYS_utimes, {modify, none, 0, always}},
      {SYS_futimesat, {modify, 0, 1, always}},
#endif
  };
  return calls;
}

// A call that is allowed for its number alone costs almost nothing: the kernel caches the verdict.
std::vector<sock_filter> build_filter_program() {
  std::vector<sock_filter> program;
  const auto load = [&](std::size_t offset) {
    program.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(offset)});
  };
  const auto skip_unless = [&](std::uint16_t comparison, long value, std::size_t count) {
    program.push_back({static_cast<std::uint16_t>(BPF_JMP | comparison), 0,
                       static_cast<std::uint8_t>(count), static_cast<std::uint32_t>(value)});
  };
  const auto finish = [&](std::uint32_t action) { program.push_back({BPF_RET, 0, 0, action}); };
  const auto finish_if = [&](long value, std::uint32_t action) {
    skip_unless(BPF_JEQ, value, 1);
    finish(action);
  };
  // All supported architectures are little-endian, so an argument's low half comes first.
  const auto finish_if_argument = [&](long number, std::size_t index,
                                      std::initializer_list<std::uint32_t> values,
                                      std::uint32_t action) {
    skip_unless(BPF_JEQ, number, 2 * values.size() + 2);
    load(offsetof(seccomp_data, args) + index * sizeof(std::uint64_t));
    for (const std::uint32_t value : values) finish_if(value, action);
    finish(SECCOMP_RET_ALLOW);
  };

  load(offsetof(seccomp_data, arch));
  program.push_back({BPF_JMP | BPF_JEQ, 1, 0, native_architecture});
  finish(SECCOMP_RET_USER_NOTIF);
  load(offsetof(seccomp_data, nr));
  skip_unless(BPF_JGT, last_known_number, 1);
  finish(SECCOMP_RET_ERRNO | ENOSYS);
  // These open files without a path that a filter could see.
  finish_if(SYS_io_uring_setup, SECCOMP_RET_ERRNO | ENOSYS);
  finish_if(SYS_open_by_handle_at, SECCOMP_RET_ERRNO | EPERM);
  finish_if_argument(SYS_prctl, 0, {filter_probe_option}, SECCOMP_RET_ERRNO);
  finish_if_argument(SYS_ioctl, 1, {attribute_requests[0], attribute_requests[1]},
                     SECCOMP_RET_USER_NOTIF);
  // With AT_EMPTY_PATH these are fstat, which glibc calls for each stream that it opens.
  for (const auto& [number, flags_index] : {std::pair{SYS_newfstatat, 3U}, {SYS_statx, 2U}}) {
    skip_unless(BPF_JEQ, number, 4);
    load(offsetof(seccomp_data, args) + flags_index * sizeof(std::uint64_t));
    skip_unless(BPF_JSET, AT_EMPTY_PATH, 1);
    finish(SECCOMP_RET_ALLOW);
    finish(SECCOMP_RET_USER_NOTIF);
  }
  for (const GuardedCall& call : get_guarded_calls())
    finish_if(call.number, SECCOMP_RET_USER_NOTIF);
  finish(SECCOMP_RET_ALLOW);
  return program;
}

// Returns the listener, or -1 with errno set.
int install_filter() {
  errno = ENOSYS;
  if (native_architecture == 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return -1;
  std::vector<sock_filter> program = build_filter_program();
  const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
  // Without SPEC_ALLOW, kernels before 5.16 turn on speculation mitigations, which slow the
  // program.
  const unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  long listener =
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | wait_killable_flag, &filter);
  if (listener < 0 && errno == EINVAL)
    listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
  return static_cast<int>(listener);
}

// Carries an errno, and the listener if that is 0.
struct ListenerMessage {
  int error = ECHILD;
  iovec data{&error, sizeof error};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr header{};

  ListenerMessage() {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = control;
    header.msg_controllen = sizeof control;
  }
  ListenerMessage(const ListenerMessage&) = delete;
  ListenerMessage& operator=(const ListenerMessage&) = delete;
  cmsghdr* get_control() { return reinterpret_cast<cmsghdr*>(control); }
};

}  // namespace

const GuardedCall* find_guarded_call(const seccomp_data& call) {
  const std::vector<GuardedCall>& calls = get_guarded_calls();
  const auto found = std::ranges::find(calls, call.nr, &GuardedCall::number);
  return call.arch != native_architecture || found == calls.end() ? nullptr : &*found;
}

FilteredChild fork_filtered_child() {
  int ends[2] = {-1, -1};
  const int status = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  const Descriptor parent_end(ends[0]);
  Descriptor child_end(ends[1]);
  const pid_t pid = status == 0 ? fork() : -1;
  if (pid < 0) throw Error(std::string("fork failed: ") + std::strerror(errno));
  ListenerMessage message;
  cmsghdr* control = message.get_control();
  int listener = -1;
  if (pid == 0) {
    listener = install_filter();
    message.error = listener < 0 ? errno : 0;
    control->cmsg_level = SOL_SOCKET;
    control->cmsg_type = SCM_RIGHTS;
    control->cmsg_len = CMSG_LEN(sizeof listener);
    std::memcpy(CMSG_DATA(control), &listener, sizeof listener);
    if (listener < 0) message.header.msg_controllen = 0;
    if (sendmsg(child_end.get(), &message.header, MSG_NOSIGNAL) < 0 || listener < 0) _exit(1);
    close(listener);
    return {0, Descriptor()};
  }
  child_end = Descriptor();
  TEMP_FAILURE_RETRY(recvmsg(parent_end.get(), &message.header, MSG_CMSG_CLOEXEC));
  if (message.error != 0 || control->cmsg_type != SCM_RIGHTS) {
    waitpid(pid, nullptr, 0);
    throw Error(std::string("seccomp user notification is unavailable: ") +
                std::strerror(message.error != 0 ? message.error : EMFILE));
  }
  std::memcpy(&listener, CMSG_DATA(control), sizeof listener);
  // Since Linux 6.6 this switches straight between the caller and the supervisor, on one CPU.
  ioctl(listener, set_listener_flags_request, synchronous_wake_up_flag);
  return {pid, Descriptor(listener)};
}

bool is_filter_installed() { return prctl(filter_probe_option, 0, 0, 0, 0) == 0; }

std::optional<seccomp_notif> receive_call(const Descriptor& listener) {
  for (;;) {
    seccomp_notif call{};
    if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) == 0) return call;
    // ENOENT: a signal interrupted the caller, or the last process has ended.
    if (errno != ENOENT && errno != EINTR) return {};
    pollfd state{listener.get(), POLLIN, 0};
    if (poll(&state, 1, 0) > 0 && (state.revents & POLLHUP) != 0) return {};
  }
}

bool answer_call(const Descriptor& listener, const seccomp_notif& call, int error) {
  seccomp_notif_resp response{};
  response.id = call.id;
  response.error = -error;
  if (error == 0) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  return ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &response) == 0;
}

}  // namespace pintick::tools::tune
