#include "agent/loader.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include "agent/counters.hpp"
#include "agent/io_counters.hpp"
#include "agent/monitor_client.hpp"
#include "channel.hpp"
#include "library_parts.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/records/launchers.hpp"
#include "pintick/region/process_start.hpp"
#include "pintick/region/thread_state_guard.hpp"
#include "segment.hpp"

// The agent links only the C library. A preloaded library's dependencies join the global scope,
// where libstdc++ or libm could displace the one that the application brings.
namespace pintick::profiler {
namespace {

char module_directory[4096];
char monitor_name[64];
constinit region_detail::OpenFile original_errors;
int command_pid = 0;

// These inherit the profiler only to pass it on.
bool is_wrapper_program(const char* program) {
  return records_detail::is_launcher_program(program) ||
         base_detail::has_token(
             "sh bash dash zsh ksh csh tcsh env time timeout nice nohup setsid stdbuf taskset "
             "numactl hwloc-bind xargs make ssh unshare apptainer singularity gdb strace perf",
             program);
}

void request_save(int) {
  if (get_segment() != nullptr) send_request(Request::save);
}

// A request to save must not end the process.
void install_report_signal_handlers(bool is_wrapper) {
  const char* names = std::getenv("PINTICK_REPORT_ON");
  for (const int number : {SIGUSR1, SIGUSR2}) {
    struct sigaction action{};
    if (names == nullptr || ::strcasestr(names, number == SIGUSR1 ? "usr1" : "usr2") == nullptr ||
        ::sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) {
      continue;
    }
    action.sa_handler = is_wrapper ? +[](int) {} : request_save;
    action.sa_flags = SA_RESTART;
    ::sigaction(number, &action, nullptr);
  }
}

void record_module_directory() {
  Dl_info module{};
  ::dladdr(module_directory, &module);
  const std::string_view path = module.dli_fname;
  std::snprintf(module_directory, sizeof module_directory, "%.*s",
                static_cast<int>(path.rfind('/') + 1), module.dli_fname);
}

void read_profiling_variable() {
  const char* value = std::getenv(profiling_variable);
  const char* colon = value != nullptr ? std::strchr(value, ':') : nullptr;
  if (colon == nullptr) return;
  command_pid = static_cast<int>(base_detail::parse_leading_integer(value).value_or(0));
  std::snprintf(monitor_name, sizeof monitor_name, "%s", colon + 1);
}

void reset_in_child() {
  forget_segment();
  forget_thread_state();
  restart_io_timing();
}

// It is registered before the program starts, and so runs after every destructor.
void request_last_reading(int status, void*) {
  Segment* segment = attached_segment.load();
  if (segment == nullptr) return;
  // A seccomp filter may forbid the request, which only MPI and regions need.
  if (!is_io_timed() && !segment->mpi.has_started.get() && segment->registry.get() == nullptr)
    return;
  // A rank that is not the command gets its report now, and the program's files come first. This is
  // the flush that exit would do next: it waits for no lock, and closes no descriptor.
  if (segment->mpi.has_started.get() && command_pid != ::getpid()) ::fcloseall();
  segment->exit_status = status & 0xff;
  send_request(Request::exit);
}

[[gnu::constructor]] void start_agent() { start_process(); }

}  // namespace

void start_process() {
  static std::atomic<bool> has_started{false};
  if (has_started.exchange(true)) return;
  const int application_errno = errno;
  original_errors = region_detail::OpenFile::behind(STDERR_FILENO);
  record_module_directory();
  read_profiling_variable();
  ::pthread_atfork(nullptr, nullptr, reset_in_child);
  ::on_exit(request_last_reading, nullptr);
  const bool is_wrapper = is_wrapper_program(program_invocation_short_name);
  install_report_signal_handlers(is_wrapper);
  // A rank need not be a descendant of the command, and its start-up must be sampled too.
  if (!is_wrapper && ::dlsym(RTLD_NEXT, "PMPI_Init") != nullptr) attach_segment(true);
  if (!is_wrapper) enable_io_timing(command_pid == ::getpid());
  ::dlerror();  // The program must not find an error of ours.
  errno = application_errno;
}

const char* get_module_directory() { return module_directory; }

const char* get_monitor_name() { return monitor_name; }

void log_message(const char* format, ...) {
  const region_detail::IoStateGuard guard;
  char message[2048];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (original_errors.is_behind(STDERR_FILENO)) ::dprintf(STDERR_FILENO, "pintick: %s\n", message);
}

}  // namespace pintick::profiler
