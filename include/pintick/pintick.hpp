// pintick: pin the threads, time the work, and say why the number is what it is.
//
// No include guard: each opt-in header defines its macro and includes this file again, so opt-ins
// work in any order.

// A missing file is the one error that stops every compiler at once. After #error, hundreds would
// follow.
#ifndef __cpp_exceptions
#include "pintick needs C++ exceptions: drop -fno-exceptions here, or include only pintick/region.h"
#endif

// The program's own min and max macros are set aside until the end of this file.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include "pintick/audit/audit.hpp"
#include "pintick/audit/inspect.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/base/enum_names.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/named.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/base/version.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/catalogue/communication.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/catalogue/kind.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/node.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/catalogue/reading.hpp"
#include "pintick/catalogue/regions.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/clock/clock_info.hpp"
#include "pintick/clock/cycle_clock.hpp"
#include "pintick/clock/keep.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/clock/thread_cpu_clock.hpp"
#include "pintick/measure/hooks.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/measure/loop_options.hpp"
#include "pintick/measure/measurements.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/measure/sweep.hpp"
#include "pintick/measure/sync.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/launch_mask.hpp"
#include "pintick/os/affinity/memory.hpp"
#include "pintick/os/affinity/thread_pin.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/gpu/gpu.hpp"
#include "pintick/os/launch/launch_binding.hpp"
#include "pintick/os/launch/launch_record.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/placement/emit.hpp"
#include "pintick/placement/kmp.hpp"
#include "pintick/placement/named_policy.hpp"
#include "pintick/placement/plan.hpp"
#include "pintick/placement/policies.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/records/comparison.hpp"
#include "pintick/records/core_noise.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/launch.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/process.hpp"
#include "pintick/records/profile_parts.hpp"
#include "pintick/records/region.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/series.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/records/time_ratio.hpp"
#include "pintick/records/tuning.hpp"
#include "pintick/region.h"
#include "pintick/report/comparison_text.hpp"
#include "pintick/report/csv.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/output.hpp"
#include "pintick/report/text.hpp"
#include "pintick/rules/curves.hpp"
#include "pintick/rules/measurement.hpp"
#include "pintick/rules/placement.hpp"
#include "pintick/stats/summary.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

#ifdef PINTICK_WITH_KERNELS
#include "pintick/kernels/node/copy.hpp"
#include "pintick/kernels/node/dgemm.hpp"
#include "pintick/kernels/node/fma_peak.hpp"
#include "pintick/kernels/node/gemm.hpp"
#include "pintick/kernels/node/noise.hpp"
#include "pintick/kernels/node/ping_pong.hpp"
#include "pintick/kernels/node/pointer_chase.hpp"
#include "pintick/kernels/node/stream.hpp"
#include "pintick/rules/cluster/noisy_core.hpp"
#endif

#ifdef PINTICK_WITH_HWLOC
#include "pintick/hwloc/machine.hpp"
#endif

#ifdef PINTICK_WITH_OPENMP
#include "pintick/omp/clock.hpp"
#include "pintick/omp/first_touch.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/omp/team.hpp"
#include "pintick/omp/team_tasks.hpp"
#endif

#ifdef PINTICK_WITH_MPI
#include "pintick/mpi/audit.hpp"
#include "pintick/mpi/barrier.hpp"
#include "pintick/mpi/clock.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/global_clock.hpp"
#include "pintick/mpi/global_start.hpp"
#include "pintick/mpi/last_collective.hpp"
#include "pintick/mpi/layouts.hpp"
#include "pintick/mpi/report_regions.hpp"
#endif

#if defined(PINTICK_WITH_OPENMP) && defined(PINTICK_WITH_KERNELS)
#include "pintick/kernels/omp/core_latency.hpp"
#include "pintick/kernels/omp/dgemm.hpp"
#include "pintick/kernels/omp/dgemm_bench.hpp"
#include "pintick/kernels/omp/gemm.hpp"
#include "pintick/kernels/omp/gemm_bench.hpp"
#include "pintick/kernels/omp/noise.hpp"
#include "pintick/kernels/omp/stream_bench.hpp"
#endif

#if defined(PINTICK_WITH_MPI) && defined(PINTICK_WITH_HWLOC)
#include "pintick/mpi/hwloc/plan.hpp"
#include "pintick/mpi/hwloc/report_regions.hpp"
#endif

#if defined(PINTICK_WITH_OPENMP) && defined(PINTICK_WITH_HWLOC)
#include "pintick/omp/hwloc/audit.hpp"
#endif

#if defined(PINTICK_WITH_MPI) && defined(PINTICK_WITH_OPENMP) && defined(PINTICK_WITH_HWLOC)
#include "pintick/mpi/omp/team_audit.hpp"
#endif

#if defined(PINTICK_WITH_MPI) && defined(PINTICK_WITH_KERNELS)
#include "pintick/doctor/mpi/doctor.hpp"
#include "pintick/kernels/comm/collectives.hpp"
#include "pintick/kernels/comm/halo.hpp"
#include "pintick/kernels/comm/nonblocking.hpp"
#include "pintick/kernels/comm/pair_probe.hpp"
#include "pintick/kernels/comm/plane_wave.hpp"
#include "pintick/kernels/comm/point_to_point.hpp"
#include "pintick/kernels/comm/sweeps.hpp"
#include "pintick/kernels/comm/transport.hpp"
#include "pintick/rules/cluster/slot_record.hpp"
#endif

#if defined(PINTICK_WITH_MPI) && defined(PINTICK_WITH_KERNELS)
#if defined(PINTICK_WITH_OPENMP) && defined(PINTICK_WITH_HWLOC)
#include "pintick/doctor/mpi/omp/full_doctor.hpp"
#endif
#endif

#ifdef PINTICK_IMPLEMENTATION
#include "pintick/control/control.hpp"
#include "pintick/region/runtime.hpp"
#endif

#pragma pop_macro("max")
#pragma pop_macro("min")
