#pragma once

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include <utility>

#include "pintick/audit/inspect.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/launch_mask.hpp"
#include "pintick/os/cgroup/limits.hpp"
#include "pintick/os/gpu/gpu.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/numa_pages.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/threads.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::audit_detail {

// The file name of an OpenBLAS with its own thread pool. The paths identify its other builds: those
// on OpenMP do not count the CPUs, and the serial ones start no thread.
inline std::string find_threaded_blas(const std::vector<os_detail::MemoryMapping>& mappings) {
  for (const os_detail::MemoryMapping& mapping : mappings) {
    std::string file = mapping.path.substr(mapping.path.rfind('/') + 1);
    const auto has = [&](const char* part) { return mapping.path.find(part) != std::string::npos; };
    const bool has_pool = file.starts_with("libopenblasp") || file.starts_with("libopenblas64_p") ||
                          file.starts_with("libscipy_openblas");
    if (has_pool && !has("openblas-openmp") && !has("openblas-serial")) return file;
  }
  return "";
}

PINTICK_INLINE Process describe_process(int pid, const Tags& variables, const CpuSet& first_thread,
                                        bool stand_in) {
  Process process;
  const Launch launch_info = os_detail::parse_launch(variables);
  process.pid = pid;
  process.launcher = launch_info.launcher;
  process.launched = launch_info.size;
  process.launched_here = launch_info.local_size;
  const auto record_variable = [&](const char* name) {
    if (variables.has(name)) process.environment.set(name, variables.get(name));
  };
  for (const char* name :
       {"OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES", "KMP_AFFINITY", "KMP_HW_SUBSET",
        "GOMP_CPU_AFFINITY", "SLURM_CPUS_PER_TASK", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
        "HIP_VISIBLE_DEVICES", "ZE_AFFINITY_MASK", "UCX_NET_DEVICES",
        "OMPI_MCA_btl_openib_if_include", "FI_VERBS_DEVICE_NAME", "PINTICK_CPUS"}) {
    record_variable(name);
  }
  const std::vector<os_detail::MemoryMapping> mappings =
      os_detail::read_maps(os_detail::proc_directory(pid));
  const auto loaded = [&](const char* name) { return os_detail::is_mapped(mappings, name); };
  process.runtime = loaded("/libomp.") || loaded("/libomp-") || loaded("/libiomp") ? "libomp"
                    : loaded("/libgomp")                                           ? "libgomp"
                                                                                   : "";
  process.threaded_blas = find_threaded_blas(mappings);
  // A BLAS's variable affects only a process that has that BLAS.
  if (stand_in || !process.threaded_blas.empty()) {
    record_variable("OPENBLAS_NUM_THREADS");
    record_variable("GOTO_NUM_THREADS");
  }
  if (stand_in || (loaded("/libmkl_") && !loaded("/libmkl_sequential")))
    record_variable("MKL_NUM_THREADS");
  os_detail::read_limits(process, variables, first_thread);
  return process;
}

// MPI does not say which adapter it took, so this is known only where the user named just one.
inline std::optional<std::string> find_requested_adapter(const Tags& variables) {
  for (const char* name :
       {"UCX_NET_DEVICES", "OMPI_MCA_btl_openib_if_include", "FI_VERBS_DEVICE_NAME"}) {
    const std::string value = variables.get(name, "all");
    if (value.empty() || value == "all" || value.find_first_of(",^") != std::string::npos) continue;
    return value.substr(0, value.find(':'));
  }
  return std::nullopt;
}

inline std::vector<Gpu> list_audited_gpus(const AuditOptions& options) {
  std::vector<Gpu> gpus =
      os_detail::list_driver_gpus(options.probe_gpus || options.gpu_number.has_value());
  if (options.gpu.empty() && !options.gpu_number) return gpus;
  const std::string address = os_detail::format_pci_address(options.gpu);
  bool found = false;
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    const bool is_selected = options.gpu_number ? *options.gpu_number == static_cast<int>(i)
                             : address.empty()
                                 ? text::lower(options.gpu) == text::lower(gpus[i].uuid)
                                 : address == gpus[i].pci;
    gpus[i].in_use = is_selected && !found;
    found = found || is_selected;
  }
  if (found) return gpus;
  if (!options.gpu_number) {
    gpus.push_back({"", address.empty() ? options.gpu : "", address, true});
  } else if (!gpus.empty()) {
    throw Error("there is no GPU " + std::to_string(*options.gpu_number) + "; this process sees " +
                text::count(gpus.size(), "GPU") + ", numbered from 0");
  }
  return gpus;
}

// The kernel trims a mask to the cpuset, so asking for everything shows it, whatever the cgroups.
PINTICK_INLINE CpuSet probe_cpuset() {
  const CpuSet before = thread_cpus();
  const os_detail::MaskWords all(max_cpus / os_detail::mask_word_bits, ~0UL);
  ::sched_setaffinity(0, all.size() * sizeof all[0],
                      reinterpret_cast<const cpu_set_t*>(all.data()));
  CpuSet permitted = thread_cpus();
  os_detail::set_thread_cpus(before);
  return permitted;
}

PINTICK_INLINE void add_process(Report& report, Process process, std::vector<ThreadPlace> threads,
                                int rank, const std::string& host) {
  process.rank = rank;
  process.host = host;
  const Gpu* gpu = process.gpu();
  for (ThreadPlace& thread : threads) {
    thread.rank = rank;
    thread.host = host;
    if (gpu) thread.gpu = gpu->id();
    thread.nic = find_requested_adapter(process.environment);
    report.placement.push_back(thread);
  }
  report.processes.push_back(std::move(process));
}

PINTICK_INLINE Report inspect_self(const AuditOptions& options, int rank, const std::string& host) {
  std::vector<int> team = options.team;
  if (team.empty()) team = {os_detail::this_task()};
  // First, because a GPU driver starts threads of its own.
  const std::vector<ThreadPlace> threads = os_detail::threads_of("/proc/self", team);
  Process process =
      describe_process(static_cast<int>(::syscall(SYS_getpid)), os_detail::read_environment(0),
                       launch_mask(), options.stand_in);
  os_detail::count_process_pages(process.pid, process);
  process.launch_mask = launch_mask();
  process.cpuset = probe_cpuset();
  process.gpus = list_audited_gpus(options);
  Report report;
  add_process(report, process, threads, rank, host);
  return report;
}

}  // namespace pintick::audit_detail
PINTICK_DETAIL_END_UNTIMED
