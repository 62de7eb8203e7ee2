#include "tune/guard/guard.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <optional>
#include <thread>

#include "pintick/base/error.hpp"
#include "tune/guard/access_checker.hpp"
#include "tune/guard/temporary_directory.hpp"
#include "tune/process.hpp"

// There are three processes: the launcher's child, which stands in for the program; the supervisor;
// and the program. The supervisor must be an ancestor to read the memory of the program's processes
// under Yama. It cannot be the launcher's child, since it outlives the program if they do.
namespace pintick::tools::tune {
namespace {

constexpr int guard_failure_status = 125;
// How often a supervisor with leftover processes checks whether the trial has ended.
constexpr int trial_end_poll_ms = 100;

Error make_unsupported_error(const std::string& cause) {
  return Error("this kernel cannot keep trials from writing outside their directories (" + cause +
               "); pass --writable / to tune to run them unguarded");
}

sigset_t get_all_signals() {
  sigset_t all;
  sigfillset(&all);
  return all;
}

Descriptor open_signal_queue() {
  const sigset_t all = get_all_signals();
  return Descriptor(signalfd(-1, &all, SFD_CLOEXEC));
}

int read_signal(const Descriptor& queue) {
  signalfd_siginfo signal{};
  return ::read(queue.get(), &signal, sizeof signal) > 0 ? static_cast<int>(signal.ssi_signo) : 0;
}

// Sends the supervisor each signal, until that sends the program's wait status.
[[noreturn]] void run_program_proxy(const Descriptor& socket) {
  const Descriptor signals = open_signal_queue();
  pollfd watched[] = {{socket.get(), POLLIN, 0}, {signals.get(), POLLIN, 0}};
  while (poll(watched, 2, -1) < 0 || watched[0].revents == 0) {
    const int signal = watched[1].revents != 0 ? read_signal(signals) : 0;
    if (signal != 0 && signal != SIGCHLD) send(socket.get(), &signal, sizeof signal, MSG_NOSIGNAL);
  }
  int status = 0;
  if (recv(socket.get(), &status, sizeof status, 0) <= 0) _exit(guard_failure_status);
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(WTERMSIG(status), SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, WTERMSIG(status));
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  raise(WTERMSIG(status));
  _exit(guard_failure_status);
}

class GuardSupervisor {
 public:
  GuardSupervisor(FilteredChild program, AccessChecker& checker, const Descriptor& socket)
      : program_(std::move(program)), checker_(checker), socket_(socket) {
    std::thread([this] { serve_calls(); }).detach();
  }

  // Returns the program's wait status. Nothing means that the stand-in was killed first.
  std::optional<int> wait_for_program() {
    pollfd watched[] = {{socket_.get(), POLLIN, 0}, {signals_.get(), POLLIN, 0}};
    while (!status_) {
      if (poll(watched, 2, -1) <= 0) continue;
      if (watched[0].revents != 0) {
        int signal = 0;
        if (recv(socket_.get(), &signal, sizeof signal, 0) <= 0) break;
        kill(program_.pid, signal);
      }
      if (watched[1].revents != 0) handle_signal();
    }
    const std::scoped_lock lock(mutex_);
    checker_.finish_log();
    if (status_ == 0 && checker_.has_refused()) return W_EXITCODE(guard_failure_status, 0);
    return status_;
  }

  // Other ranks may need a process that the program left, so that runs until the trial ends.
  void wait_for_trial_end(const std::string& guard_directory) {
    pollfd watched{signals_.get(), POLLIN, 0};
    while (!is_terminating_ && reap_children() && access(guard_directory.c_str(), F_OK) == 0) {
      if (poll(&watched, 1, trial_end_poll_ms) > 0) handle_signal();
    }
  }

  // Returns whether any child is left.
  bool reap_children() {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
      if (ended == program_.pid) status_ = status;
    }
    return ended == 0;
  }

 private:
  void serve_calls() {
    while (const std::optional<seccomp_notif> call = receive_call(program_.listener)) {
      const std::scoped_lock lock(mutex_);
      const bool had_refused = checker_.has_refused();
      answer_call(program_.listener, *call, checker_.check_call(*call));
      // The trial has failed, so it need not run to its end.
      if (!had_refused && checker_.has_refused()) {
        is_stop_requested_ = true;
        kill(getpid(), SIGTERM);
      }
    }
  }

  void handle_signal() {
    if (read_signal(signals_) == SIGTERM) is_terminating_ = true;
    if (is_stop_requested_.exchange(false) && !status_) kill(program_.pid, SIGTERM);
    reap_children();
  }

  FilteredChild program_;
  AccessChecker& checker_;
  const Descriptor& socket_;
  Descriptor signals_ = open_signal_queue();
  std::mutex mutex_;  // For checker_.
  std::atomic<bool> is_stop_requested_ = false;
  bool is_terminating_ = false;
  std::optional<int> status_;
};

// Returns only in the program's process.
void run_supervisor(const std::string& guard_directory, const Descriptor& socket) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // A launcher waits until all copies of a rank's streams are closed.
  std::vector<int> inherited = list_descriptors();
  std::erase(inherited, socket.get());
  const GuardPolicy policy = load_guard_policy(guard_directory);
  SharedTemporaryDirectory temporary(get_temporary_directory(policy));
  AccessChecker checker(policy, temporary.get_path(), AccessLog(guard_directory));
  FilteredChild program;
  try {
    program = fork_filtered_child();
  } catch (const Error& error) {
    temporary.release();
    throw make_unsupported_error(error.what());
  }
  if (program.pid == 0) {
    setenv("TMPDIR", temporary.get_path().c_str(), 1);
    for (const char* name : {"TMP", "TEMP", "TEMPDIR"}) {
      if (std::getenv(name)) setenv(name, temporary.get_path().c_str(), 1);
    }
    return;
  }
  for (const int descriptor : inherited) close(descriptor);
  // Launchers kill a rank's process group, and what left that group must still be ended.
  setpgid(0, 0);

  GuardSupervisor supervisor(std::move(program), checker, socket);
  if (const std::optional<int> status = supervisor.wait_for_program()) {
    // Slurm kills this process as soon as the rank has ended.
    if (!supervisor.reap_children()) temporary.release();
    send(socket.get(), &*status, sizeof *status, MSG_NOSIGNAL);
    supervisor.wait_for_trial_end(guard_directory);
  }
  terminate_descendants();
  temporary.release();
  _exit(0);
}

}  // namespace

void check_guard_support() {
  FilteredChild child;
  try {
    child = fork_filtered_child();
  } catch (const Error& error) {
    throw make_unsupported_error(error.what());
  }
  if (child.pid == 0) _exit(openat(AT_FDCWD, "/", O_RDONLY) < 0 ? 1 : 0);
  std::string cause;
  if (const auto call = receive_call(child.listener); !call) {
    cause = "seccomp delivered no notification";
  } else if (const auto path = Caller(child.pid).read_path(call->data.args[1]); !path) {
    cause = std::string("process_vm_readv failed: ") + std::strerror(path.error());
  } else if (!answer_call(child.listener, *call, 0)) {
    cause = "seccomp cannot resume a call before Linux 5.5";
  }
  kill(child.pid, SIGKILL);
  waitpid(child.pid, nullptr, 0);
  if (!cause.empty()) throw make_unsupported_error(cause);
}

void enter_guard(const std::string& guard_directory) {
  if (is_filter_installed()) return;
  int ends[2] = {-1, -1};
  const int status = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
  Descriptor proxy_end(ends[0]);
  Descriptor supervisor_end(ends[1]);
  const sigset_t all = get_all_signals();
  sigset_t original_mask;
  sigprocmask(SIG_SETMASK, &all, &original_mask);
  const auto original_handler = std::signal(SIGCHLD, SIG_DFL);
  const pid_t supervisor = status == 0 ? fork() : -1;
  if (supervisor < 0) throw Error(std::string("cannot start the guard: ") + std::strerror(errno));
  if (supervisor > 0) {
    supervisor_end = Descriptor();
    run_program_proxy(proxy_end);
  }
  proxy_end = Descriptor();
  try {
    run_supervisor(guard_directory, supervisor_end);
  } catch (const std::exception& error) {
    dprintf(STDERR_FILENO, "pintick: %s\n", error.what());
    _exit(guard_failure_status);
  }
  std::signal(SIGCHLD, original_handler);
  sigprocmask(SIG_SETMASK, &original_mask, nullptr);
}

}  // namespace pintick::tools::tune
