// pintick-monitor PID RECEIVER [SUPERVISOR WORD_COUNT]: follows process PID, and writes its
// profile. See Monitor for the others. `pintick run --profile` starts it, or else the agent does.

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "monitor/monitor.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "support/strings.hpp"

namespace pintick::profiler {
namespace {

// The launcher's signals are for the program. The monitor must outlive it, and then ends by itself.
void detach_from_job() {
  sigset_t all_signals;
  sigfillset(&all_signals);
  ::sigprocmask(SIG_SETMASK, &all_signals, nullptr);
  ::setsid();
  for (const auto resource : {RLIMIT_NOFILE, RLIMIT_MEMLOCK, RLIMIT_AS}) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(resource, &limit);
  }
  const rlimit no_core_file{};
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  // libdw would otherwise wait for the network.
  ::unsetenv("DEBUGINFOD_URLS");
}

// The reader of one of the program's pipes must see its end when the program closes it.
void close_descriptors_except(std::vector<int> kept) {
  kept.push_back(STDERR_FILENO);
  std::error_code error;
  for (const char* variable : {"PINTICK_OUTPUT", "PINTICK_TRACE"}) {
    const std::string path = region_detail::get_environment_value(variable);
    if (path.starts_with("/dev/") || path.starts_with("/proc/") ||
        std::filesystem::is_symlink(path, error))
      kept.push_back(os_detail::WriteTarget(path).descriptor);
  }
  record_streams();
  std::vector<int> descriptors = os_detail::list_numeric_entries("/proc/self/fd");
  descriptors.push_back(STDIN_FILENO);
  for (const int descriptor : descriptors) {
    if (!std::ranges::contains(kept, descriptor)) ::close(descriptor);
  }
  // No file of the monitor's may get the number of a standard stream.
  for (int descriptor = 0; descriptor >= 0 && descriptor <= STDERR_FILENO;) {
    descriptor = ::open("/dev/null", O_RDWR);
    if (descriptor > STDERR_FILENO) ::close(descriptor);
  }
}

}  // namespace
}  // namespace pintick::profiler

int main(int argc, char** argv) {
  using namespace pintick;
  std::vector<int> numbers;
  for (int i = 1; i < argc; ++i) numbers.push_back(tools::parse_number<int>(argv[i]).value_or(-1));
  if (numbers.size() < 2 || numbers[0] <= 0) {
    std::fputs("pintick-monitor: this is started by pintick run --profile\n", stderr);
    return 2;
  }
  numbers.resize(4, -1);
  profiler::detach_from_job();
  try {
    profiler::close_descriptors_except({numbers[1], numbers[2]});
    profiler::Monitor monitor(numbers[0], tools::Descriptor(numbers[1]),
                              tools::Descriptor(numbers[2]),
                              static_cast<std::size_t>(std::max(0, numbers[3])));
    monitor.run();
    ::_exit(0);  // The job waits for the monitor, which need not free its tables.
  } catch (const std::exception& error) {
    profiler::log_message(std::string("the monitor failed: ") + error.what());
  }
  ::_exit(1);
}
