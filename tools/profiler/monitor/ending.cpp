#include "monitor/ending.hpp"

#include <sys/ioctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <ctime>

#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "segment.hpp"
#include "support/format.hpp"

namespace pintick::profiler {
namespace {

bool is_at_time_limit(const Tags& variables) {
  // Slurm checks the limits every half minute.
  constexpr std::int64_t slack_seconds = 5;
  const auto end_time = base_detail::parse_integer(variables.get("SLURM_JOB_END_TIME"));
  return end_time && std::time(nullptr) >= *end_time - slack_seconds;
}

std::string describe_signal(int number, const EndingFacts& facts) {
  const std::string signal = tools::format("signal {} ({})", number, ::strsignal(number));
  if (number == SIGKILL && facts.has_new_oom_kill) return signal + " for lack of memory";
  if ((number == SIGTERM || number == SIGKILL) && is_at_time_limit(facts.variables))
    return signal + " at the job's time limit";
  return signal;
}

}  // namespace

ExitStatus read_exit_status(int pid, int pidfd) {
  // The first version of the kernel's pidfd_info, which older headers lack.
  constexpr std::uint64_t exit_mask = 1 << 3;
  struct {
    std::uint64_t mask = exit_mask;
    std::uint64_t cgroup_id = 0;
    std::uint32_t ids[11] = {};
    std::int32_t status = 0;
  } info;
  // A zombie's status is the last field.
  const std::string stat = base_detail::read_file(os_detail::proc_directory(pid) + "/stat");
  if (os_detail::parse_task_stat(stat).state == 'Z') {
    info.status = static_cast<int>(
        base_detail::parse_leading_integer(stat.substr(stat.rfind(' '))).value_or(0));
  } else if (::ioctl(pidfd, _IOWR(0xFF, 11, decltype(info)), &info) != 0 ||
             (info.mask & exit_mask) == 0) {
    return {};
  }
  if (WIFSIGNALED(info.status)) return {std::nullopt, WTERMSIG(info.status)};
  return {WEXITSTATUS(info.status)};
}

double read_oom_kill_count() {
  return base_detail::parse_field(base_detail::read_file("/proc/vmstat"), "oom_kill ");
}

void describe_ending(const EndingFacts& facts, Report& report) {
  ExitStatus status = facts.status;
  std::string& ending = report.about.ending;
  if (facts.mpi != nullptr && facts.mpi->has_aborted.get()) {
    status = {facts.mpi->abort_code};
    ending = tools::format("MPI_Abort and code {}", facts.mpi->abort_code);
  } else if (status.signal) {
    ending = describe_signal(*status.signal, facts);
  } else if (!status.code) {
    // _exit looks the same, and after MPI_Finalize the run is whole in any case.
    if (!facts.has_reached_finalize)
      ending = facts.has_new_oom_kill ? "a kill for lack of memory" : "a crash, a kill or _exit";
  } else if (facts.mpi != nullptr && facts.mpi->is_timed && !facts.has_reached_finalize) {
    ending = tools::format("exit status {} before MPI_Finalize", *status.code);
  } else if (*status.code != 0) {
    ending = tools::format("exit status {}", *status.code);
  }
  report.about.unfinished = !ending.empty();
  report.launch->exit_status = status.code;
  report.launch->signal = status.signal;
}

bool is_signal_listed(int number, const std::string& names) {
  const char* abbreviation = ::sigabbrev_np(number);
  for (const std::string& listed : text::split(text::lower(names), ',')) {
    const std::string name = text::trim(listed);
    if (abbreviation != nullptr &&
        name.substr(name.starts_with("sig") ? 3 : 0) == text::lower(abbreviation))
      return true;
  }
  return false;
}

}  // namespace pintick::profiler
