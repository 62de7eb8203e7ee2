#pragma once

#include <sys/syscall.h>
#include <unistd.h>
#include <cstdint>

#include <algorithm>
#include <cstddef>
#include <cstdlib>

#include "pintick/base/error.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/launch/allocation.hpp"
#include "pintick/os/launch/launch_binding.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/launchers.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

inline constexpr const char* gpu_variables[] = {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                                "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"};

// The nearest ancestor that is not part of the rank, as wrapper scripts are. 0 if there is none to
// be seen, as in a PID namespace.
inline int find_launcher_pid(int pid) {
  char self[32] = {};
  if (::readlink("/proc/self", self, sizeof self - 1) < 0 ||
      base_detail::parse_integer(self) != ::syscall(SYS_getpid)) {
    return 0;  // /proc belongs to another namespace.
  }
  const std::string launcher = launch(pid).launcher;
  int ancestor = read_parent_pid(pid != 0 ? pid : static_cast<int>(::syscall(SYS_getpid)));
  while (ancestor > 0 && !launcher.empty() && launch(ancestor).launcher == launcher)
    ancestor = read_parent_pid(ancestor);
  return ancestor;
}

// Empty for anything but a hexadecimal mask.
inline CpuSet parse_hex_mask(const std::string& token) {
  const std::string digits = token.substr(token.starts_with("0x") ? 2 : 0);
  const std::string hex = "0123456789abcdef";
  if (digits.find_first_not_of(hex) != std::string::npos || 4 * digits.size() > max_cpus) return {};
  CpuSet cpus;
  for (std::size_t bit = 0; bit < 4 * digits.size(); ++bit) {
    if ((hex.find(digits[digits.size() - 1 - bit / 4]) >> bit % 4 & 1) != 0)
      cpus.insert(static_cast<int>(bit));
  }
  return cpus;
}

// srun lists a mask or a CPU for each task of the node, or fewer, which then repeat.
inline std::vector<CpuSet> parse_slurm_masks(const Tags& variables) {
  const std::string type = variables.get("SLURM_CPU_BIND_TYPE", "mask_cpu:");
  const bool mapped = type.ends_with("map_cpu:");
  if (!mapped && !type.ends_with("mask_cpu:")) return {};
  std::vector<CpuSet> masks;
  for (const std::string& token :
       text::split(text::lower(variables.get("SLURM_CPU_BIND_LIST")), ',')) {
    const bool is_hex = token.starts_with("0x");
    const auto cpu =
        base_detail::parse_integer(token.substr(is_hex ? 2 : 0), is_hex ? 16 : 10).value_or(0);
    masks.push_back(mapped ? CpuSet{static_cast<int>(cpu % max_cpus)} : parse_hex_mask(token));
    if (token.empty() || masks.back().empty()) return {};
  }
  return masks;
}

// Open MPI 4 exports its options to the ranks.
inline void read_open_mpi_options(const Tags& variables, LaunchBinding& binding) {
  using Masks = LaunchBinding::Masks;
  const std::string mapping = text::lower(variables.get("OMPI_MCA_rmaps_base_mapping_policy"));
  const std::string ranking = text::lower(variables.get("OMPI_MCA_rmaps_base_ranking_policy"));
  const auto maps_by = [&](const char* token) { return mapping.starts_with(token); };
  const auto ranks_by = [&](const char* token) { return ranking.starts_with(token); };
  const bool is_blocked =
      ranks_by("core") || ranks_by("hwthread") || ranking.find("fill") != std::string::npos;
  const bool is_round_robin =
      !is_blocked && (ranks_by("socket") || ranks_by("numa") || ranks_by("l3"));
  if (text::lower(variables.get("OMPI_MCA_hwloc_base_binding_policy")) == "none") {
    binding.masks = Masks::unbound;
  } else if (mapping.find("pe=") != std::string::npos) {
    binding.masks = Masks::apart;
  } else if (maps_by("ppr:") || maps_by("core") || maps_by("slot") || maps_by("hwthread")) {
    if (is_round_robin) return;
    binding.masks = Masks::in_rows;
    binding.row =
        maps_by("ppr:")
            ? static_cast<int>(base_detail::parse_leading_integer(mapping.substr(4)).value_or(0))
        : maps_by("hwthread") ? LaunchBinding::row_of_cpus
                              : LaunchBinding::row_of_cores;
  } else if (is_blocked) {
    binding.masks = Masks::in_rows;
    binding.row = LaunchBinding::even_rows;
  }
}

// Slurm writes it like "2", "a100:2", "cpu=4,gres/gpu=2" or "gres:gpu".
inline int parse_gpus_per_task(const Tags& variables) {
  const std::string explicit_count = variables.get("SLURM_GPUS_PER_TASK");
  std::int64_t gpus = 0;
  for (const std::string& entry : text::split(
           explicit_count.empty() ? variables.get("SLURM_TRES_PER_TASK") : explicit_count, ',')) {
    if (explicit_count.empty() && entry.find("gpu") == std::string::npos) continue;
    const std::string last = entry.substr(entry.find_last_of(":=") + 1);
    gpus += std::clamp<std::int64_t>(
        base_detail::parse_integer(last).value_or(last.empty() ? 0 : 1), 0, max_cpus);
  }
  return static_cast<int>(gpus);
}

// How srun was told to bind GPUs, as in "verbose,none" or "gres/gpu:closest". Empty if it was not.
inline std::string get_gpu_binding(const Tags& variables) {
  std::string requested = variables.get("SLURM_GPU_BIND");
  for (const std::string& entry : text::split(variables.get("SLURM_TRES_BIND"), '+')) {
    if (requested.empty() && entry.find("gpu") != std::string::npos) requested = entry;
  }
  return text::lower(requested);
}

// `launcher_variables` is the launcher's environment, or empty if it cannot be read.
inline void compare_gpus(const Tags& variables, const Tags& launcher_variables, bool under_srun,
                         LaunchBinding& binding) {
  const std::string requested = under_srun ? get_gpu_binding(variables) : "";
  const bool unbound = requested.ends_with("none");
  binding.gpus_per_task = under_srun ? parse_gpus_per_task(variables) : 0;
  binding.own_gpus = binding.gpus_per_task > 0 && !unbound;
  binding.same_gpus = requested.empty() || unbound;
  for (const char* name : gpu_variables) {
    if (!variables.has(name)) continue;
    const auto listed = static_cast<int>(text::split(variables.get(name), ',').size());
    if (under_srun ? listed != get_allocated_gpu_count(variables)
                   : variables.get(name) != launcher_variables.get(name))
      binding.same_gpus = false;
    if (listed > binding.gpus_per_task) binding.own_gpus = false;
  }
  if (binding.own_gpus) binding.same_gpus = false;
}

PINTICK_INLINE LaunchBinding parse_binding(const Tags& variables, const Tags& launcher_variables,
                                           const CpuSet& launcher_mask) {
  const std::string name = parse_launch(variables).launcher;
  const records_detail::Launcher& launcher = records_detail::find_launcher(name);
  LaunchBinding binding;
  binding.unbinding = launcher.advice.unbind;
  if (launcher.programs.has_job_mask && !launcher_variables.empty())
    binding.job_mask = launcher_mask;
  if (name == "slurm") binding.listed = parse_slurm_masks(variables);
  if (name == "open-mpi") read_open_mpi_options(variables, binding);
  if (name == "intel-mpi" && !variables.has("I_MPI_PIN_INFO"))
    binding.masks = LaunchBinding::Masks::unbound;
  compare_gpus(variables, launcher_variables, name == "slurm", binding);
  return binding;
}

PINTICK_INLINE LaunchBinding read_binding(int pid) {
  const int launcher = find_launcher_pid(pid);
  if (launcher == 0) return parse_binding(read_environment(pid), {}, {});
  return parse_binding(read_environment(pid), read_environment(launcher), thread_cpus(launcher));
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE LaunchBinding launch_binding() {
  LaunchBinding binding = os_detail::read_binding(0);
  const char* setting = std::getenv("PINTICK_MASKS");
  const std::string token = text::lower(text::trim(setting ? setting : ""));
  if (token == "shared") {
    binding.masks = LaunchBinding::Masks::shared;
  } else if (token == "own") {
    binding.masks = LaunchBinding::Masks::own;
  } else if (!token.empty()) {
    throw Error("PINTICK_MASKS must be shared or own, got " + text::quoted(token));
  }
  return binding;
}

PINTICK_INLINE CpuSet launcher_cpus() { return thread_cpus(os_detail::find_launcher_pid(0)); }

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
