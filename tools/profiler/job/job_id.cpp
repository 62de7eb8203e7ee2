#include "job/job_id.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/launchers.hpp"

namespace pintick::profiler {
namespace {

// MPICH's launcher exports no name for the job, but starts each host's helper with its own address.
std::string get_hydra_address(int rank_pid) {
  for (int pid = os_detail::read_parent_pid(rank_pid); pid > 1;
       pid = os_detail::read_parent_pid(pid)) {
    const std::vector<std::string> arguments =
        os_detail::read_arguments(os_detail::proc_directory(pid));
    if (arguments.empty()) continue;
    const auto value_of = [&](const char* option) {
      const auto found = std::find(arguments.begin(), arguments.end() - 1, option);
      return found == arguments.end() - 1 ? std::string() : *(found + 1);
    };
    const std::string address = value_of("--control-port");
    if (!address.empty()) return address + '-' + value_of("--pgid");
  }
  return "";
}

// Empty unless the first of the launcher's identifying variables is set.
std::string get_launch_id(const records_detail::Launcher& launcher, const Tags& variables) {
  const std::vector<std::string> names = text::split(launcher.variables.launch_id, ' ');
  std::string id = variables.get(names.front());
  for (std::size_t i = 1; i < names.size() && !id.empty(); ++i) {
    if (variables.has(names[i])) id += '.' + variables.get(names[i]);
  }
  return id;
}

std::string get_job_id(int pid, const Tags& variables) {
  const records_detail::Launcher& innermost =
      records_detail::find_launcher(os_detail::parse_launch(variables).launcher);
  std::string id = get_launch_id(innermost, variables);
  if (id.empty() && variables.has(records_detail::find_launcher("mpich").variables.markers))
    id = get_hydra_address(pid);
  for (const records_detail::Launcher& launcher : records_detail::launchers) {
    // Outside a step, Slurm's id is shared by every launch of the batch job.
    if (id.empty() && launcher.name != std::string_view("slurm"))
      id = get_launch_id(launcher, variables);
  }
  return id.empty() ? variables.get("PINTICK_JOB_ID") : id;
}

}  // namespace

std::string make_job_name(int pid, const Tags& variables, int rank_count) {
  const std::string id = get_job_id(pid, variables);
  return id.empty() ? "" : text::format("%zx-%d", std::hash<std::string>{}(id), rank_count);
}

}  // namespace pintick::profiler
