#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings of the placement audit and of a plan.
namespace pintick::catalogue {

// More threads of a rank are confined to some CPUs than those can run, though the job has room to
// spread them further. A thread on a CPU that `isolcpus` names is confined to that one.
// Advice: Use [the launch line](#the-launch-line).
struct ThreadsStacked : Kind<ThreadsStacked, Severity::warning> {
  static constexpr const char* id = "threads-stacked";
};

// The same for threads of different ranks, on less than the whole host. Masks that overlap with
// room for all are fine. A communication kernel raises it if both ranks of a pair ran on one CPU
// throughout.
// Advice: Use the launch line, or `--policy scatter`.
struct RanksOverlap : Kind<RanksOverlap, Severity::warning> {
  static constexpr const char* id = "ranks-overlap";
};

// The host has more threads than the job has CPUs. It gives the factor, and `OMP_NUM_THREADS` as
// each rank sees it.
// Advice: Use the launch line, with fewer threads. In a pool of processes, start fewer workers.
struct Oversubscribed : Kind<Oversubscribed, Severity::warning> {
  static constexpr const char* id = "oversubscribed";
};

// Threads must share cores while at least {idle_share} as many of the job's cores, no slower, are
// idle. The core of CPU 0 is not counted as idle.
// Advice: Use the CPU list that it gives.
struct SmtShared : Kind<SmtShared, Severity::warning> {
  static constexpr const char* id = "smt-shared";
  // A few cores left to the OS, such as one in each L3, are not waste.
  static constexpr double idle_share = 0.25;
};

// Ranks touch more NUMA nodes than `balanced` would give them. A note for a single or unbound rank.
// Advice: Use the CPU list that it gives.
struct NumaSpanning : Kind<NumaSpanning, Severity::note, Severity::warning> {
  static constexpr const char* id = "numa-spanning";
};

// A team may run on both fast and slow cores. A note if it is unpinned and fits on the fast ones.
// Advice: Keep to the fast cores.
struct MixedCoreKinds : Kind<MixedCoreKinds, Severity::note, Severity::warning> {
  static constexpr const char* id = "mixed-core-kinds";
};

// Conflicting binding variables are set, or a pin list names CPUs that the rank may not use. A note
// for `KMP_AFFINITY` alone under libgomp. Advice: Unset those that [lose](#which-variable-wins), or
// drop the rejected CPUs.
struct ConflictingSettings : Kind<ConflictingSettings, Severity::note, Severity::warning> {
  static constexpr const char* id = "conflicting-settings";
};

// A thread may run on CPUs outside [the job's](#whose-cpus-and-gpus), or outside those that the
// process was started on by `pintick run` or by a parent with a narrowed mask.
// Advice: Turn off whatever binds it again.
struct LeftMask : Kind<LeftMask, Severity::warning> {
  static constexpr const char* id = "left-mask";
};

// A BLAS was asked for more threads than the mask that it finds has CPUs, and starts no more than
// that. A note if no number was asked for and the rank has one core while others are idle. A
// running program must have OpenBLAS or MKL as a shared library. Advice: Use the launch line, and
// unset `OMP_PROC_BIND` and `OMP_PLACES`.
struct ThreadsCut : Kind<ThreadsCut, Severity::note, Severity::warning> {
  static constexpr const char* id = "threads-cut";
};

// {far_share} of a rank's private memory is on NUMA nodes where it does not run. It needs
// {min_bytes}, unless its memory is bound to those nodes. Interleaved memory does not count.
// Advice: Drop the memory binding, or pin the threads before they first touch their data.
struct RemoteMemory : Kind<RemoteMemory, Severity::warning> {
  static constexpr const char* id = "remote-memory";
  // A far access takes about twice as long, so less than this rarely shows in a run's time.
  static constexpr double far_share = 0.3;
  // A program touches about this much before it can pin itself.
  static constexpr double min_bytes = 33554432;
};

// The launcher started several processes and MPI knows of one, or could not start.
// Advice: Use the `mpiexec` of the program's own MPI, or the `--mpi` of `srun` that it was built
// for.
struct WrongLauncher : Kind<WrongLauncher, Severity::error> {
  static constexpr const char* id = "wrong-launcher";
};

// Ranks of a host have the same GPU. A note if they are spread evenly over all of the job's GPUs,
// or see several and their choice is unknown. Advice: Use `pintick run --near gpu`.
struct GpuShared : Kind<GpuShared, Severity::note, Severity::warning> {
  static constexpr const char* id = "gpu-shared";
};

// A rank has no CPU in its GPU's NUMA node, and the job has one. A note where a plan cannot put a
// rank near its GPU.
// Advice: Try the mapping that it gives; it may not be faster.
struct GpuFar : Kind<GpuFar, Severity::note, Severity::warning> {
  static constexpr const char* id = "gpu-far";
};

// A rank is set to one adapter and another is nearer. A note where a plan cannot put a rank near an
// adapter.
// Advice: Use the nearer adapter.
struct NicFar : Kind<NicFar, Severity::note, Severity::warning> {
  static constexpr const char* id = "nic-far";
};

// A plan gives one rank {largest_factor} the cores of another that had the same mask.
// Advice: Ask for the thread count that it names, or for another number of ranks.
struct UnevenShares : Kind<UnevenShares, Severity::note> {
  static constexpr const char* id = "uneven-shares";
  // One core more than four is what any division may leave over.
  static constexpr double largest_factor = 1.3;
};

// A plan uses fewer cores than it could, to stay beside GPUs or network adapters.
// Advice: Drop `--near`, or ask for the thread count that it names.
struct UnusedCores : Kind<UnusedCores, Severity::note> {
  static constexpr const char* id = "unused-cores";
};

}  // namespace pintick::catalogue
