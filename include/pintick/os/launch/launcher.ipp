#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/records/launchers.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE int parse_slurm_node_count(int node, const std::string& counts) {
  std::int64_t remaining = node;
  for (std::string_view entries = counts; !entries.empty();) {
    std::string_view entry = base_detail::consume_until(entries, ',');
    const auto count = base_detail::parse_integer(base_detail::consume_until(entry, '('));
    base_detail::consume_until(entry, 'x');
    remaining -= base_detail::parse_leading_integer(entry).value_or(1);
    if (remaining < 0) return static_cast<int>(count.value_or(0));
  }
  return 0;
}

// A batch script and salloc's shell have Slurm's task variables too, but no step of their own.
inline bool is_in_slurm_step(const Tags& variables) {
  if (variables.has("SLURM_STEP_ID")) return get_count(variables, "SLURM_STEP_ID", -1) >= 0;
  return variables.has("SLURM_STEP_TASKS_PER_NODE") || variables.has("SLURM_STEP_NUM_TASKS") ||
         get_count(variables, "SLURM_LOCALID", 0) > 0;
}

inline bool is_started_by(const records_detail::Launcher& row, const Tags& variables) {
  const std::string name = row.name;
  if (name == "slurm") return is_in_slurm_step(variables);
  if (name == "pals" && is_in_slurm_step(variables)) return variables.has("PALS_LOCAL_SIZE");
  // Intel's mpirun is a script, which marks the launcher itself as well.
  if (name == "intel-mpi" && !variables.has("MPI_LOCALRANKID")) return false;
  if (name == "pmi" && get_count(variables, "PMIX_RANK", 0) > 0) return true;
  for (const std::string& marker : text::split(row.variables.markers, ' ')) {
    if (variables.has(marker)) return true;
  }
  return name.empty();
}

// For the launchers that give no plain count. 0 if it is unknown.
inline int derive_local_size(const Launch& launch_info, const Tags& variables) {
  if (launch_info.launcher == "slurm") {
    return parse_slurm_node_count(
        get_count(variables, "SLURM_NODEID", 0),
        variables.get("SLURM_STEP_TASKS_PER_NODE", variables.get("SLURM_TASKS_PER_NODE")));
  }
  // If Flux spread the tasks unevenly after all, some local rank is past this count, and says so.
  const int hosts = launch_info.launcher == "flux" ? get_count(variables, "FLUX_JOB_NNODES", 0) : 0;
  return hosts > 0 && launch_info.size % hosts == 0 ? launch_info.size / hosts : 0;
}

PINTICK_INLINE Launch parse_launch(const Tags& variables) {
  const auto number = [&](const char* name, int fallback) {
    return get_count(variables, name, fallback);
  };
  const records_detail::Launcher* row = records_detail::launchers;
  while (!is_started_by(*row, variables)) ++row;
  Launch launch_info{row->name};
  const bool launched = !launch_info.launcher.empty();
  launch_info.rank = number(row->variables.rank, launched ? number("PMIX_RANK", 0) : 0);
  const int tasks =
      launch_info.launcher == "slurm" ? number("SLURM_NTASKS", 1) : number("PMI_SIZE", 1);
  launch_info.size = number(row->variables.size, tasks);
  const int local_rank = number("PINTICK_LOCAL_RANK", number(row->variables.local_rank, -1));
  const int local_size =
      number("PINTICK_LOCAL_SIZE",
             number(row->variables.local_size, derive_local_size(launch_info, variables)));
  launch_info.local_rank = std::max(local_rank, 0);
  launch_info.local_size = std::max(local_size, 1);
  if (launched) launch_info.size = std::max({launch_info.size, launch_info.rank + 1, local_size});
  launch_info.local_known = (local_rank >= 0 && local_size > 0) || local_size == 1 ||
                            (launch_info.size == 1 && local_rank <= 0 && local_size == 0);
  return launch_info;
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE Launch launch(int pid) {
  return os_detail::parse_launch(os_detail::read_environment(pid));
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
