#pragma once

#include <optional>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/rules/placement/left_mask.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline Finding make_left_mask_finding(const topology_detail::RankView& rank, const CpuSet& given,
                                      const char* whose) {
  const bool all = (rank.cpus & given).empty() || rank.working.size() == 1;
  const Tags& variables = rank.process->environment;
  const bool by_open_mpi = rank.process->launcher == "open-mpi" && !variables.has("PINTICK_CPUS");
  return catalogue::LeftMask::warning(
      (all ? "" : "a thread of ") + format_rank(rank) + " may run on CPU " +
          (rank.cpus - given).str() + ", outside " + whose + " (CPU " + given.str() + ')',
      by_open_mpi ? "launch with `mpirun --bind-to none` in place of any --bind-to or --map-by, "
                    "and let the program choose only among the CPUs of its mask"
                  : "turn off the pinning in the program, its wrapper or its MPI, or let it choose "
                    "only among the CPUs of its mask",
      "no control group holds it there, and something bound it by CPU number");
}

PINTICK_INLINE OptionalFinding diagnose_left_mask(const topology_detail::HostView& host) {
  // A step's masks may be only part of its job's CPUs, so others are foreign only past that count.
  const bool foreign = !host.job_mask.empty() && (host.used | host.job_mask).size() > host.job_cpus;
  for (const topology_detail::RankView& rank : host.ranks) {
    if (foreign && !host.job_mask.contains(rank.cpus))
      return make_left_mask_finding(rank, host.job_mask, "the job's CPUs");
    const CpuSet& started_on = rank.process->started_on;
    if (!started_on.empty() && !started_on.contains(rank.cpus))
      return make_left_mask_finding(rank, started_on, "the mask that it was started with");
  }
  return std::nullopt;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
