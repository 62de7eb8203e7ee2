#pragma once

#include <string_view>

#include "pintick/base/config.hpp"

// The one table of launchers. It is here, not in os/, because the rules and the planner quote it.
// Its functions need no C++ runtime, which the profiler's hooks lack.
namespace pintick::records_detail {

// Lists are space-separated unless stated otherwise.
struct Launcher {
  // The names of the environment variables that it sets for a rank.
  struct Variables {
    const char* markers = "";  // Any of these shows that it started the process.
    const char* rank = "";
    const char* size = "";
    const char* local_rank = "";
    const char* local_size = "";
    // Their values together identify one launch. The first is required.
    const char* launch_id = "";
    const char* job_id = "";  // Of the batch job.
    // Prefixes of the variables through which MPI_Init connects to it.
    const char* protocol_prefixes = "";
    // Directories that it creates for one launch, and in which the MPI library writes.
    const char* session_directories = "";
  };
  struct Programs {
    const char* commands = "";         // What a user runs.
    const char* daemons = "";          // Its other processes, as ps shows them.
    bool has_job_mask = false;         // Its CPU mask is the job's. A system daemon's is not.
    bool forwards_output = false;      // It is an ancestor of the ranks, and relays their output.
    const char* version_markers = "";  // In the output of --version, separated by |.
  };
  // In a command, # stands for the thread count of a rank.
  struct Advice {
    const char* core_line;  // Gives each thread a core.
    const char* cpu_line;   // Gives each thread a hardware thread.
    const char* replaced_options;
    const char* unbind;  // Leaves each rank all of the job's CPUs.
    const char* gpu_line = "";
    const char* connect =
        "use the mpiexec of the MPI that the program is linked to, which ldd shows";
  };

  const char* name;
  Variables variables;
  Programs programs;
  Advice advice;
};

// A rank inherits the variables of whatever started its launcher, so those that run inside others
// come first. The last row stands for no launcher.
inline constexpr Launcher launchers[] = {
    {"open-mpi",
     {.markers = "OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_SIZE",
      .rank = "OMPI_COMM_WORLD_RANK",
      .size = "OMPI_COMM_WORLD_SIZE",
      .local_rank = "OMPI_COMM_WORLD_LOCAL_RANK",
      .local_size = "OMPI_COMM_WORLD_LOCAL_SIZE",
      .launch_id = "PMIX_NAMESPACE OMPI_MCA_orte_precondition_transports",
      .session_directories = "OMPI_MCA_orte_top_session_dir OMPI_MCA_orte_jobfam_session_dir"},
     {.commands = "mpirun mpiexec mpirun.openmpi mpiexec.openmpi orterun prterun oshrun",
      .daemons = "orted prted prte",
      .has_job_mask = true,
      .forwards_output = true,
      .version_markers = "open-mpi.org|Open MPI"},
     {"mpirun --map-by slot:PE=# --bind-to core -x OMP_NUM_THREADS=#",
      "mpirun --use-hwthread-cpus --map-by slot:PE=# --bind-to hwthread -x OMP_NUM_THREADS=#",
      "--map-by, --bind-to, --cpu-set or --rankfile", "mpirun --bind-to none"}},
    {"intel-mpi",
     {.markers = "I_MPI_HYDRA_UUID I_MPI_MPIRUN",
      .rank = "PMI_RANK",
      .size = "PMI_SIZE",
      .local_rank = "MPI_LOCALRANKID",
      .local_size = "MPI_LOCALNRANKS",
      .launch_id = "I_MPI_HYDRA_UUID"},
     {.commands = "mpiexec.hydra",
      .daemons = "hydra_bstrap_pr",
      .has_job_mask = true,
      .forwards_output = true,
      .version_markers = "Intel"},
     {"mpiexec -genv I_MPI_PIN on -genv I_MPI_PIN_DOMAIN auto -genv OMP_NUM_THREADS #",
      "mpiexec -genv I_MPI_PIN on -genv I_MPI_PIN_DOMAIN omp -genv OMP_NUM_THREADS #",
      "I_MPI_PIN_PROCESSOR_LIST or other I_MPI_PIN variable", "I_MPI_PIN=off"}},
    {"mpich",
     {.markers = "MPI_LOCALRANKID",
      .rank = "PMI_RANK",
      .size = "PMI_SIZE",
      .local_rank = "MPI_LOCALRANKID",
      .local_size = "MPI_LOCALNRANKS"},
     {.commands = "mpiexec.mpich mpirun.mpich",
      .daemons = "hydra_pmi_proxy",
      .has_job_mask = true,
      .forwards_output = true,
      .version_markers = "HYDRA"},
     {"mpiexec -bind-to core:# -genv OMP_NUM_THREADS #",
      "mpiexec -bind-to hwthread:# -genv OMP_NUM_THREADS #", "-bind-to or -map-by",
      "mpiexec -bind-to none"}},
    {"mvapich",
     {.markers = "MPISPAWN_ID",
      .rank = "MV2_COMM_WORLD_RANK",
      .size = "MV2_COMM_WORLD_SIZE",
      .local_rank = "MV2_COMM_WORLD_LOCAL_RANK",
      .local_size = "MV2_COMM_WORLD_LOCAL_SIZE"},
     {.commands = "mpirun_rsh",
      .daemons = "mpispawn",
      .has_job_mask = true,
      .forwards_output = true},
     {"mpirun_rsh MV2_CPU_BINDING_POLICY=hybrid MV2_THREADS_PER_PROCESS=# OMP_NUM_THREADS=#",
      "mpirun_rsh MV2_CPU_BINDING_POLICY=hybrid MV2_HYBRID_BINDING_POLICY=compact "
      "MV2_THREADS_PER_PROCESS=# OMP_NUM_THREADS=#",
      "MV2_CPU_MAPPING", "MV2_ENABLE_AFFINITY=0"}},
    {"flux",
     {.markers = "FLUX_TASK_RANK FLUX_TASK_LOCAL_ID",
      .rank = "FLUX_TASK_RANK",
      .size = "FLUX_JOB_SIZE",
      .local_rank = "FLUX_TASK_LOCAL_ID",
      .launch_id = "FLUX_JOB_ID",
      .job_id = "FLUX_JOB_ID"},
     {.daemons = "flux-job flux-shell", .has_job_mask = true},
     {"OMP_NUM_THREADS=# flux run --cores-per-task=# -o cpu-affinity=per-task",
      "OMP_NUM_THREADS=# flux run -o cpu-affinity=per-task", "-o cpu-affinity",
      "flux run -o cpu-affinity=on", "flux run --gpus-per-task=1 -o gpu-affinity=per-task"}},
    // Slurm's cray_shasta plug-in sets PALS's other variables too.
    {"pals",
     {.markers = "PALS_LOCAL_SIZE PALS_RANKID",
      .rank = "PALS_RANKID",
      .size = "PMI_SIZE",
      .local_rank = "PALS_LOCAL_RANKID",
      .local_size = "PALS_LOCAL_SIZE",
      .launch_id = "PALS_APID",
      .job_id = "PBS_JOBID",
      .protocol_prefixes = "ALPS_APP_PE",
      .session_directories = "PALS_SPOOL_DIR"},
     {.commands = "aprun", .daemons = "palsd"},
     {"mpiexec --depth # --cpu-bind depth --env OMP_NUM_THREADS=#",
      "mpiexec --depth # --cpu-bind depth --env OMP_NUM_THREADS=#", "--depth or --cpu-bind",
      "mpiexec --cpu-bind none"}},
    {"slurm",
     {.rank = "SLURM_PROCID",
      .size = "SLURM_STEP_NUM_TASKS",
      .local_rank = "SLURM_LOCALID",
      .launch_id = "SLURM_JOB_ID SLURM_STEP_ID",
      .job_id = "SLURM_JOB_ID"},
     {.commands = "srun", .daemons = "slurmstepd"},
     {"OMP_NUM_THREADS=# srun --cpus-per-task=# --hint=nomultithread",
      "OMP_NUM_THREADS=# srun --cpus-per-task=# --cpu-bind=threads",
      "--cpus-per-task, --cpu-bind, --hint, --threads-per-core or --ntasks-per-core",
      "srun --cpu-bind=none", "srun --gpus-per-task=1",
      "launch with `srun --mpi=pmix` or `srun --mpi=pmi2`, whichever this MPI was built for, in "
      "place of any other --mpi"}},
    // Any other launcher that offers an MPI start-up protocol.
    {"pmi",
     {.markers = "PMI_SIZE",
      .rank = "PMI_RANK",
      .size = "PMI_SIZE",
      .local_rank = "PMI_LOCAL_RANK",
      .local_size = "PMI_LOCAL_SIZE",
      .job_id = "LSB_JOBID",
      .protocol_prefixes = "PMI_ PMIX_RANK MP_CHILD",
      .session_directories =
          "PMIX_SERVER_TMPDIR PMIX_DSTORE_21_BASE_PATH PMIX_DSTORE_ESH_BASE_PATH"},
     {},
     {"pintick run --threads # -- APP", "pintick run --threads # -- APP", "CPU binding", ""}},
    {"",
     {},
     {.has_job_mask = true},
     {"pintick run --threads # -- APP", "pintick run --threads # -- APP",
      "taskset or other CPU binding", ""}}};

// The last row for a name that is not in the table.
const Launcher& find_launcher(std::string_view name) noexcept;

// The launcher that `program` is a command or a daemon of, or null.
const Launcher* find_launcher_by_program(std::string_view program) noexcept;

inline bool is_launcher_program(std::string_view program) noexcept {
  return find_launcher_by_program(program) != nullptr;
}

bool is_launcher_command(std::string_view program) noexcept;

// Whether the environment gives this process rank 0, or no rank.
bool is_first_launched_rank() noexcept;

}  // namespace pintick::records_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/launchers.ipp"
#endif
