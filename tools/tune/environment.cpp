#include "tune/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "pintick/base/read_file.hpp"
#include "pintick/os/procfs/parse.hpp"
#include "support/pattern.hpp"

namespace pintick::tools::tune {
namespace {

// Any variable that is not listed counts: a needless new search is better than stale advice.
bool is_session_variable(const std::string& name) {
  static const Pattern session(
      "^((SLURM|SLURMD|SRUN|SBATCH|SALLOC|PBS|LSB|LSF|LS|SGE|FLUX|SSH|XDG|DBUS|GNOME|KONSOLE|"
      "VSCODE|"
      "WAYLAND|SYSTEMD|XALT)_.*|(TERM|TMUX).*|_|PWD|OLDPWD|SHLVL|HOST|HOSTNAME|TMPDIR|TMP|TEMP|"
      "ENVIRONMENT|JOB_ID|JOB_NAME|JOB_SCRIPT|PE_HOSTFILE|KRB5CCNAME|DISPLAY|XAUTHORITY|WINDOW|"
      "WINDOWID|STY|COLUMNS|LINES|COLORTERM|GPG_TTY|INVOCATION_ID|JOURNAL_STREAM)$");
  // The user sets these, and srun obeys them.
  static const Pattern launch_option(
      "^SLURM_(MPI_TYPE|HINT|DISTRIBUTION|MEM_BIND|CPU_FREQ_REQ|NETWORK|EXPORT_ENV)$");
  return session.find(name) && !launch_option.find(name);
}

// Sites put the job's id in the values of their own variables, as in SCRATCH=/scratch/job.1234.
std::string remove_job_id(std::string value, const std::string& job_id) {
  const auto is_digit_at = [&](std::size_t index) {
    return index < value.size() && std::isdigit(static_cast<unsigned char>(value[index])) != 0;
  };
  for (std::size_t index = 0; (index = value.find(job_id, index)) != std::string::npos; ++index) {
    if (!is_digit_at(index - 1) && !is_digit_at(index + job_id.size()))
      value.replace(index, job_id.size(), "%");
  }
  return value;
}

}  // namespace

std::map<std::string, std::string> list_persistent_settings() {
  std::string job_id;
  for (const char* name : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"}) {
    if (const char* value = std::getenv(name)) job_id = value;
  }
  // A shorter one also occurs in version numbers, so that equal values would differ between jobs.
  constexpr std::size_t min_job_id_length = 4;
  std::map<std::string, std::string> settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    const std::string name = variable.substr(0, variable.find('='));
    if (is_session_variable(name)) continue;
    std::string value = variable.substr(name.size());
    // The batch system chooses the devices, and the user only their count.
    if (!job_id.empty() && (name.ends_with("_VISIBLE_DEVICES") || name == "GPU_DEVICE_ORDINAL"))
      value = std::to_string(std::ranges::count(value, ','));
    settings["the variable " + name] =
        job_id.size() < min_job_id_length ? value : remove_job_id(value, job_id);
  }
  settings["the CPU model"] = os_detail::find_cpu_model(base_detail::read_file("/proc/cpuinfo"));
  return settings;
}

}  // namespace pintick::tools::tune
