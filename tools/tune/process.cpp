#include "tune/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <filesystem>
#include <set>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "support/format.hpp"
#include "support/subprocess.hpp"
#include "tune/guard/guard.hpp"
#include "tune/request.hpp"

namespace pintick::tools::tune {
namespace {

// Launchers take a second or two to end their ranks on other nodes.
constexpr double grace_seconds = 5;

std::vector<pid_t> list_children() {
  std::vector<pid_t> children = os_detail::list_numeric_entries("/proc");
  std::erase_if(children, [](pid_t pid) { return os_detail::read_parent_pid(pid) != getpid(); });
  return children;
}

// The guard sees a file only when it is opened.
void close_writable_files_on_exec() {
  for (const int descriptor : list_descriptors()) {
    struct stat status{};
    if (descriptor > STDERR_FILENO && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
  }
}

[[noreturn]] void exec_command(const std::vector<std::string>& arguments,
                               const std::string& directory, const std::string& input, int log,
                               const Tags& variables, const std::string& guard_directory) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  for (const auto& variable : variables) setenv(variable.name.c_str(), variable.value.c_str(), 1);
  setenv("PWD", directory.c_str(), 1);
  const int source = open(input.c_str(), O_RDONLY | O_CLOEXEC);
  try {
    close_writable_files_on_exec();
    if (source >= 0 && dup2(source, STDIN_FILENO) >= 0 && chdir(directory.c_str()) == 0) {
      if (!guard_directory.empty()) enter_guard(guard_directory);
      execvp(arguments[0].c_str(), make_pointer_array(arguments).data());
    }
  } catch (const std::exception& error) {
    dprintf(STDERR_FILENO, "pintick: %s\n", error.what());
    _exit(cannot_execute_status);
  }
  dprintf(STDERR_FILENO, "pintick: cannot run %s: %s\n", arguments[0].c_str(),
          std::strerror(errno));
  _exit(cannot_execute_status);
}

// Returns when the other end of the socket is closed.
void report_status(pid_t command, int socket) {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  pollfd watched[2] = {{socket, POLLIN, 0}, {signalfd(-1, &child_ended, 0), POLLIN, 0}};
  while (poll(watched, 2, -1) < 0 || watched[0].revents == 0) {
    signalfd_siginfo signal{};
    if (watched[1].revents != 0 && ::read(watched[1].fd, &signal, sizeof signal) < 0) return;
    int raw = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &raw, WNOHANG)) > 0;) {
      const int status = decode_wait_status(raw);
      if (ended == command) send(socket, &status, sizeof status, MSG_NOSIGNAL);
    }
  }
}

}  // namespace

// Only children are signalled, whose ids cannot have passed to an unrelated process. Each one that
// ends hands its own children up. A launcher gets one SIGTERM: a second makes it abandon its ranks.
void terminate_descendants() {
  const Stopwatch<> watch;
  std::set<pid_t> asked;
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended > 0) continue;
    for (const pid_t child : list_children()) {
      if (watch.seconds() > grace_seconds) {
        kill(child, SIGKILL);
      } else if (asked.insert(child).second) {
        kill(child, SIGTERM);
      }
    }
    poll(nullptr, 0, 10);
  }
}

std::vector<int> list_descriptors() {
  std::vector<int> descriptors;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    descriptors.push_back(std::stoi(entry.path().filename()));
  // One was the iterator's own.
  std::erase_if(descriptors, [](int descriptor) { return fcntl(descriptor, F_GETFD) < 0; });
  return descriptors;
}

ProcessTree::ProcessTree(const std::vector<std::string>& arguments, const std::string& directory,
                         const std::string& input, const std::string& log, const Tags& variables,
                         const std::string& guard_directory) {
  const Descriptor output(
      open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666));
  int ends[2] = {-1, -1};
  if (output && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) supervisor_ = fork();
  socket_ = Descriptor(ends[0]);
  const Descriptor supervisor_end(ends[1]);
  if (supervisor_ == 0) {
    socket_ = Descriptor();
    // In a session of its own and with all signals blocked, it outlasts whatever ends its parent.
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    std::signal(SIGCHLD, SIG_DFL);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t command = fork();
    if (command == 0) {
      setpgid(0, 0);
      exec_command(arguments, directory, input, output.get(), variables, guard_directory);
    }
    if (command > 0) report_status(command, supervisor_end.get());
    terminate_descendants();
    _exit(0);
  }
  if (supervisor_ < 0) {
    const int cause = errno;
    throw Error(tools::format("cannot start a trial with the log {}: {}", text::quoted(log),
                              std::strerror(cause)));
  }
}

ProcessTree::~ProcessTree() {
  socket_ = Descriptor();
  while (waitpid(supervisor_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<int> ProcessTree::wait(double seconds) {
  pollfd watched{socket_.get(), POLLIN, 0};
  const auto milliseconds = static_cast<int>(std::ceil(1000 * std::clamp(seconds, 0.0, 3600.0)));
  if (status_ || poll(&watched, 1, milliseconds) <= 0) return status_;
  int status = 0;
  status_ =
      recv(socket_.get(), &status, sizeof status, MSG_WAITALL) > 0 ? status : cannot_execute_status;
  return status_;
}

void reject_piped_input() {
  // The writer starts when we do. A slower one is met when this is asked again.
  constexpr int writer_start_ms = 100;
  struct stat status{};
  if (fstat(STDIN_FILENO, &status) != 0) return;
  // A shell may keep a here-document in a file that it has deleted.
  const bool nameless = S_ISREG(status.st_mode) && status.st_nlink == 0;
  if (!nameless && !S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode)) return;
  pollfd input{STDIN_FILENO, POLLIN, 0};
  int bytes = 0;
  if (poll(&input, 1, writer_start_ms) <= 0 || ioctl(STDIN_FILENO, FIONREAD, &bytes) != 0 ||
      bytes == 0)
    return;
  throw Error(
      "a pipe or here-document can be read only once, and each trial needs its input; save it in a"
      " file and end the command with < FILE, or with < /dev/null if it is not for the program");
}

}  // namespace pintick::tools::tune
