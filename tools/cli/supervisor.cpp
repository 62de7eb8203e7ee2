#include "supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "profiler/channel.hpp"
#include "support/descriptor.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

namespace pintick::cli {
namespace {

using profiler::SupervisorMessage;
using tools::Descriptor;

// The two ends of a connection that keeps message boundaries, and that exec closes.
struct SocketPair {
  Descriptor own;
  Descriptor peer;

  SocketPair() {
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
      throw Error(std::string("cannot create a socket for the profiler: ") + std::strerror(errno));
    own = Descriptor(ends[0]);
    peer = Descriptor(ends[1]);
  }
};

template <class T>
void send_value(const Descriptor& socket, const T& value) {
  ::send(socket.get(), &value, sizeof value, MSG_NOSIGNAL | MSG_DONTWAIT);
}

// 0 if the peer has closed the socket, or sends nothing within `timeout_ms`.
int receive_value(const Descriptor& socket, int timeout_ms = -1) {
  pollfd readable{socket.get(), POLLIN, 0};
  int value = 0;
  if (::poll(&readable, 1, timeout_ms) == 1) ::recv(socket.get(), &value, sizeof value, 0);
  return value;
}

// The launcher and the program's peers wait for the last holder of a pipe to close it.
void close_descriptors_except(std::initializer_list<int> kept) {
  for (const int descriptor : os_detail::list_numeric_entries("/proc/self/fd")) {
    if (!std::ranges::contains(kept, descriptor)) ::close(descriptor);
  }
  if (!std::ranges::contains(kept, STDIN_FILENO)) ::close(STDIN_FILENO);
}

int fork_process() {
  const int pid = ::fork();
  if (pid < 0)
    throw Error(std::string("cannot start a process for the profiler: ") + std::strerror(errno));
  return pid;
}

sigset_t make_signal_set(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  return set;
}

// Gives the calling process the default action of the signal, and returns if that lets it live.
void raise_with_default_action(int number) {
  const sigset_t set = make_signal_set(number);
  ::signal(number, SIG_DFL);
  ::raise(number);
  ::sigprocmask(SIG_UNBLOCK, &set, nullptr);
  ::sigprocmask(SIG_BLOCK, &set, nullptr);
}

// A signal to the process group or to the whole job reaches the program by itself, and must not be
// passed on as well. Nothing in a signal tells it from one to this process alone, so a second
// member of the group answers whether it got the signal too.
[[noreturn]] void witness_signals(const Descriptor& socket) {
  // Slurm signals the processes of a job one by one.
  constexpr timespec timeout{0, 20'000'000};
  ::prctl(PR_SET_NAME, "pintick-witness");
  close_descriptors_except({socket.get()});
  while (const int number = receive_value(socket)) {
    const sigset_t set = make_signal_set(number);
    send_value(socket, ::sigtimedwait(&set, nullptr, &timeout) == number ? 1 : -1);
  }
  ::_exit(0);
}

class Supervisor {
 public:
  int run(const std::string& monitor_path, std::size_t word_count,
          const std::function<int()>& execute) {
    sigfillset(&all_signals_);
    ::sigprocmask(SIG_SETMASK, &all_signals_, &original_mask_);
    original_child_action_ = ::signal(SIGCHLD, SIG_DFL);
    const auto address = profiler::MonitorAddress::make_unique();
    const Descriptor program_socket = start_program(address, execute);
    start_monitor(monitor_path, address, word_count);
    start_witness();
    // The first perf event of a host can take tens of milliseconds.
    constexpr int monitor_start_timeout_ms = 10'000;
    receive_value(monitor_socket_, monitor_start_timeout_ms);
    const std::int64_t start = MonotonicClock{}.now();
    send_value(program_socket, monitor_pid_);
    if (const int error = receive_value(program_socket)) {
      ::kill(monitor_pid_, SIGKILL);
      stop_helpers();
      return error;
    }
    send_value(monitor_socket_, SupervisorMessage{SupervisorMessage::Kind::started, 0, start, 0});
    // MPICH's launcher kills a rank whose PMI socket closes, which would replace its exit status.
    const char* pmi_descriptor = std::getenv("PMI_FD");
    close_descriptors_except(
        {STDERR_FILENO, monitor_socket_.get(), witness_socket_.get(),
         tools::parse_number<int>(pmi_descriptor != nullptr ? pmi_descriptor : "").value_or(-1)});
    const siginfo_t end = wait_for_program();
    wait_for_monitor();
    stop_helpers();
    if (end.si_code != CLD_EXITED) {
      ::prctl(PR_SET_DUMPABLE, 0);  // The program's core file must stay the only one.
      raise_with_default_action(end.si_status);
    }
    ::_exit(end.si_status);
  }

 private:
  // The child waits for the monitor's id, and closes the socket by exec or sends an errno.
  Descriptor start_program(const profiler::MonitorAddress& address,
                           const std::function<int()>& execute) {
    SocketPair sockets;
    program_pid_ = fork_process();
    if (program_pid_ != 0) return std::move(sockets.own);
    sockets.own = Descriptor();
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);  // SIGKILL cannot be passed on.
    const int monitor_pid = receive_value(sockets.peer);
    if (monitor_pid == 0) ::_exit(1);
    ::prctl(PR_SET_PTRACER,
            monitor_pid);  // Under Yama only a declared process may read its stacks.
    ::setenv(profiler::profiling_variable,
             tools::format("{}:{}", ::getpid(), address.get_name()).c_str(), 1);
    ::signal(SIGCHLD, original_child_action_);
    ::sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
    send_value(sockets.peer, execute());
    ::_exit(1);
  }

  void start_monitor(const std::string& path, const profiler::MonitorAddress& address,
                     std::size_t word_count) {
    SocketPair sockets;
    monitor_pid_ = fork_process();
    if (monitor_pid_ == 0) {
      ::fcntl(sockets.peer.get(), F_SETFD, 0);
      ::execl(path.c_str(), path.c_str(), std::to_string(program_pid_).c_str(),
              std::to_string(address.bind_socket()).c_str(),
              std::to_string(sockets.peer.get()).c_str(), std::to_string(word_count).c_str(),
              nullptr);
      ::_exit(1);
    }
    monitor_socket_ = std::move(sockets.own);
  }

  void start_witness() {
    SocketPair sockets;
    witness_pid_ = fork_process();
    if (witness_pid_ == 0) witness_signals(sockets.peer);
    witness_socket_ = std::move(sockets.own);
  }

  bool has_reached_program(int number) const {
    constexpr int timeout_ms = 2000;
    // The witness may have been stopped with the group, and this process continued alone.
    if (os_detail::read_task_stat(os_detail::proc_directory(witness_pid_)).state == 'T') {
      ::kill(witness_pid_, SIGCONT);
      if (number == SIGCONT) return false;
    }
    send_value(witness_socket_, number);
    return receive_value(witness_socket_, timeout_ms) > 0 && ::getpgid(program_pid_) == ::getpgrp();
  }

  void pass_on(const siginfo_t& signal) {
    const int number = signal.si_signo;
    send_value(monitor_socket_,
               SupervisorMessage{SupervisorMessage::Kind::signal_received, number, 0, 0});
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU) is_stop_requested_ = true;
    if (number == SIGCONT) is_stop_requested_ = false;
    if (signal.si_code != SI_QUEUE && has_reached_program(number)) return;
    // What the program sends to its parent is for the process that started pintick.
    const int target =
        signal.si_code <= SI_USER && signal.si_pid == program_pid_ ? ::getppid() : program_pid_;
    signal.si_code == SI_QUEUE ? ::sigqueue(target, number, signal.si_value)
                               : ::kill(target, number);
  }

  // Leaves the program a zombie, whose last figures the monitor can still read.
  siginfo_t wait_for_program() {
    for (;;) {
      siginfo_t state{};
      rusage usage{};
      ::syscall(SYS_waitid, P_PID, program_pid_, &state, WEXITED | WSTOPPED | WNOHANG | WNOWAIT,
                &usage);
      if (state.si_pid != 0 && state.si_code != CLD_STOPPED) {
        using Kind = SupervisorMessage::Kind;
        send_value(monitor_socket_,
                   SupervisorMessage{state.si_code == CLD_EXITED ? Kind::exited : Kind::killed,
                                     state.si_status, MonotonicClock{}.now(),
                                     1024.0 * static_cast<double>(usage.ru_maxrss)});
        return state;
      }
      // Only for job control: whoever stops the program by its own id would not continue this
      // process.
      if (state.si_pid != 0 && std::exchange(is_stop_requested_, false))
        raise_with_default_action(state.si_status);
      siginfo_t signal{};
      if (::sigwaitinfo(&all_signals_, &signal) < 0) continue;
      if (signal.si_signo != SIGCHLD || signal.si_code <= SI_USER) pass_on(signal);
    }
  }

  // A launcher's SIGTERM must not cut the report short, but Ctrl-C may.
  void wait_for_monitor() {
    constexpr std::int64_t timeout_nanoseconds = 300'000'000'000;
    constexpr timespec poll_interval{1, 0};
    const std::int64_t start = MonotonicClock{}.now();
    sigset_t awaited = make_signal_set(SIGCHLD);
    sigaddset(&awaited, SIGINT);
    int status = 0;
    while (::waitpid(monitor_pid_, &status, WNOHANG) == 0) {
      ::kill(monitor_pid_, SIGCONT);
      const bool is_interrupted = ::sigtimedwait(&awaited, nullptr, &poll_interval) == SIGINT;
      // The first second's SIGINT may be the one that ended the program.
      if (MonotonicClock{}.now() - start > (is_interrupted ? 1'000'000'000 : timeout_nanoseconds))
        ::kill(monitor_pid_, SIGKILL);
    }
    monitor_pid_ = 0;
    if (status == 0) return;
    tools::print(
        stderr, "pintick: no final report, since the monitor {}. The program was not affected.\n",
        WIFSIGNALED(status) ? tools::format("was ended by signal {}", WTERMSIG(status)) : "failed");
  }

  void stop_helpers() const {
    ::kill(witness_pid_, SIGKILL);
    for (const int pid : {program_pid_, witness_pid_, monitor_pid_}) {
      if (pid != 0) ::waitpid(pid, nullptr, 0);
    }
  }

  sigset_t all_signals_{};
  sigset_t original_mask_{};
  sighandler_t original_child_action_ = SIG_DFL;
  int program_pid_ = 0;
  int monitor_pid_ = 0;
  int witness_pid_ = 0;
  Descriptor monitor_socket_;
  Descriptor witness_socket_;
  bool is_stop_requested_ = false;
};

}  // namespace

int supervise_program(const std::string& monitor_path, std::size_t word_count,
                      const std::function<int()>& execute) {
  return Supervisor().run(monitor_path, word_count, execute);
}

}  // namespace pintick::cli
