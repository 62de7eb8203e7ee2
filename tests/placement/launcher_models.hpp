#pragma once

#include <string>
#include <utility>
#include <vector>

#include "pintick/base/random.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/launch/launch_binding.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "placement/domains.hpp"
#include "placement/rank_plan.hpp"

// What launchers leave to the ranks of one host: a mask each, and variables.
namespace launcher_models {

using namespace pintick;
using Masks = std::vector<CpuSet>;

// The variables of one rank. $ stands for its number and # for how many there are.
inline const std::string srun =
    "SLURM_STEP_ID=0 SLURM_PROCID=$ SLURM_LOCALID=$ SLURM_NODEID=0 SLURM_STEP_NUM_TASKS=# "
    "SLURM_STEP_TASKS_PER_NODE=#";
inline const std::string cray_srun = srun + " PALS_RANKID=$ PALS_LOCAL_RANKID=$ PMI_LOCAL_SIZE=#";
inline const std::string open_mpi =
    "OMPI_COMM_WORLD_RANK=$ OMPI_COMM_WORLD_SIZE=# OMPI_COMM_WORLD_LOCAL_RANK=$ "
    "OMPI_COMM_WORLD_LOCAL_SIZE=#";
inline const std::string mpich = "PMI_RANK=$ PMI_SIZE=# MPI_LOCALRANKID=$ MPI_LOCALNRANKS=#";
inline const std::string intel_mpi = mpich + " I_MPI_HYDRA_UUID=1";
inline const std::string flux =
    "PMI_RANK=$ PMI_SIZE=# FLUX_TASK_RANK=$ FLUX_JOB_SIZE=# FLUX_TASK_LOCAL_ID=$ FLUX_JOB_NNODES=1";
inline const std::string pals = "PALS_RANKID=$ PMI_SIZE=# PALS_LOCAL_RANKID=$ PALS_LOCAL_SIZE=#";

inline Tags variables_of(const std::string& dialect, std::size_t rank, std::size_t ranks) {
  std::string spelled = text::join(text::split(dialect, '$'), std::to_string(rank));
  spelled = text::join(text::split(spelled, '#'), std::to_string(ranks));
  Tags variables;
  for (const std::string& entry : text::split(spelled, ' ')) {
    const std::size_t equals = entry.find('=');
    variables.set(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return variables;
}

inline std::string slurm_list(const Masks& masks) {
  std::vector<std::string> words;
  for (const CpuSet& mask : masks) {
    std::string digits(static_cast<std::size_t>(mask.back()) / 4 + 1, 0);
    for (const int id : mask) {
      char& digit = digits[digits.size() - 1 - static_cast<std::size_t>(id) / 4];
      digit = static_cast<char>(digit | 1 << id % 4);
    }
    for (char& digit : digits) digit = "0123456789ABCDEF"[static_cast<unsigned char>(digit)];
    words.push_back("0x" + digits);
  }
  return " SLURM_CPU_BIND_TYPE=mask_cpu: SLURM_CPU_BIND_LIST=" + text::join(words, ",");
}

struct Job {
  Machine machine;  // Its cpuset is `cpus` under a control group, and else the whole host.
  CpuSet cpus;
  Masks masks;
  std::string dialect;
  bool launcher_seen = true;                                    // Not from a PID namespace.
  LaunchBinding::Masks stated = LaunchBinding::Masks::unknown;  // By PINTICK_MASKS.

  tools::RankLaunch rank(std::size_t number) const {
    const Tags variables = variables_of(dialect, number, masks.size());
    // Slurm's daemon has the whole host.
    const CpuSet& parent = variables.has("SLURM_STEP_ID") ? machine.cpuset : cpus;
    Tags parent_variables;
    if (launcher_seen) parent_variables.set("HOME", "/");
    tools::RankLaunch launched{
        machine, os_detail::parse_launch(variables),
        os_detail::parse_binding(variables, parent_variables, launcher_seen ? parent : CpuSet{})};
    launched.machine.allowed = masks[number];
    if (stated != LaunchBinding::Masks::unknown) launched.binding.masks = stated;
    return launched;
  }
};

// `row` ranks on each of the `units` in turn.
inline Masks distribute(const Masks& units, std::size_t ranks, std::size_t row = 1) {
  Masks masks;
  while (masks.size() < ranks) masks.push_back(units[masks.size() / row % units.size()]);
  return masks;
}

// Equally many whole cores for each rank.
inline Masks runs_of_cores(const Job& job, std::size_t ranks) {
  const Masks cores = tools::list_domains(job.machine, job.cpus, &Cpu::core);
  const std::size_t each = cores.size() / ranks;
  Masks masks(ranks);
  for (std::size_t i = 0; i < each * ranks; ++i) masks[i / each] = masks[i / each] | cores[i];
  return masks;
}

}  // namespace launcher_models
