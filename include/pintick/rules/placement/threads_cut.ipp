#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/records/process.hpp"
#include "pintick/rules/placement/advice.hpp"
#include "pintick/rules/placement/threads_cut.hpp"
#include "pintick/topology/levels.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// The variable that sizes the BLAS's pool. Null if none is set.
inline const char* find_blas_variable(const Process& process) {
  for (const char* name : {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "MKL_NUM_THREADS"}) {
    if (process.environment.has(name)) return name;
  }
  const bool follows = !process.threaded_blas.empty() && process.environment.has("OMP_NUM_THREADS");
  return follows ? "OMP_NUM_THREADS" : nullptr;
}

PINTICK_INLINE OptionalFinding diagnose_threads_cut(const topology_detail::HostView& host) {
  for (const topology_detail::RankView& rank : host.ranks) {
    const Process& process = *rank.process;
    const char* variable = find_blas_variable(process);
    if (!variable && process.threaded_blas.empty()) continue;
    const bool one_core =
        topology_detail::count_cores(topology_detail::only(host.cpus, rank.cpus)) == 1;
    const long requested_threads =
        variable ? base_detail::parse_leading_integer(process.environment.get(variable)).value_or(0)
                 : (one_core ? max_cpus : 0);
    const std::size_t max_thread_count =
        fit_team_size(host, static_cast<std::size_t>(std::max(requested_threads, 1L))).threads;
    if (rank.cpus.size() >= max_thread_count || rank.working.size() > rank.cpus.size()) continue;
    const bool by_openmp = binds_first_thread(process) && !is_placed_by_run(host);
    // MKL's threads are OpenMP's own, and take their places from the whole launch mask.
    const bool mkl = variable && std::string_view(variable).starts_with("MKL");
    if (mkl && by_openmp && process.launch_mask != rank.cpus) continue;
    const std::string blas =
        process.threaded_blas.empty() ? "a BLAS" : text::printable(process.threaded_blas);
    return catalogue::ThreadsCut::warning_if(
        variable != nullptr || by_openmp,
        format_rank(rank) + " is confined to CPU " + rank.cpus.str() + ", so " + blas +
            " starts at most " + text::count(rank.cpus.size(), "thread") + " there, though " +
            (variable ? variable + (" asks for " + std::to_string(requested_threads))
                      : "the job has room for " + std::to_string(max_thread_count)),
        (by_openmp ? "unset OMP_PROC_BIND, OMP_PLACES and GOMP_CPU_AFFINITY, and " : "") +
            format_launch_advice(host, max_thread_count),
        by_openmp ? "the OpenMP runtime bound the first thread before the BLAS counted its CPUs"
                  : "the rank was bound to fewer CPUs than the BLAS could use");
  }
  return std::nullopt;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
