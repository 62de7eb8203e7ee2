#pragma once

#include <map>
#include <ranges>
#include <utility>

#include "pintick/catalogue/measurement.hpp"
#include "profiles/rules/evidence.hpp"

// Threads that keep each other from a lock or from a CPU.
namespace pintick::rules_detail {

inline std::string advise_on_lock(const std::string& callee) {
  const auto has_any = [&](std::initializer_list<const char*> parts) {
    return std::ranges::any_of(parts, [&](const char* part) { return callee.contains(part); });
  };
  if (callee == tools::shared_atomic_name)
    return "Use a `reduction` clause, or update a copy for each thread and combine the copies "
           "once.";
  if (has_any({"gemm", "blas"}))
    return "Call a BLAS that starts no threads of its own: `export OPENBLAS_NUM_THREADS=1`.";
  if (has_any({"critical", "atomic"}))
    return "Use a `reduction` clause, or collect each thread's results and enter the critical "
           "section once.";
  if (has_any({"rand"}))
    return "Give each thread a generator of its own, such as rand_r or a std::mt19937.";
  if (has_any({"alloc", "free", "operator new", "operator delete"}))
    return "Allocate each thread's memory once, outside the loop, and leave MALLOC_ARENA_MAX "
           "unset.";
  if (has_any({"printf", "put", "write"}))
    return "Let each thread format into a buffer or a file of its own.";
  return "Give each thread its own copy of the data and combine them once, or do less while the "
         "lock is held.";
}

inline Findings diagnose_locks(const Profile& profile) {
  using catalogue::LockContention;
  const RankProfile& rank = find_highest_rank(profile, &records_detail::RankValues::lock_seconds);
  const double seconds = rank.metrics.lock_seconds.value_or(0);
  const double share = seconds / (profile.run.seconds.max * rank.metrics.cores.value_or(1));
  if (profile.locks.empty() || !is_significant<LockContention>(share, seconds)) return {};
  const records_detail::ChargedTime& worst = profile.locks.front();
  if (worst.callee == tools::false_sharing_name) {
    return with_lost_share(catalogue::FalseSharing::warning_if(
                               share >= LockContention::warning_share,
                               tools::format("Threads update different words of one cache line in "
                                             "{}, for {} of the cores' time{}.",
                                             describe_site(worst.site, profile),
                                             text::percent(share), describe_rank(rank, profile)),
                               "Pad each thread's data to 128 bytes, or keep it in a local "
                               "variable and store it once."),
                           share);
  }
  return raise_cause<LockContention>(
      share,
      tools::format("Threads contend for locks for {} of the cores' time{}, most of all in {}, "
                    "called from {}.",
                    text::percent(share), describe_rank(rank, profile), worst.callee,
                    describe_site(worst.site, profile)),
      advise_on_lock(worst.callee));
}

inline bool is_openmp_pool(const records_detail::ThreadPool& pool) {
  return std::ranges::any_of(std::array{"libgomp", "libomp", "libiomp", "libnvomp", "libcraymp"},
                             [&](const char* prefix) { return pool.name.starts_with(prefix); });
}

// The busiest that is neither OpenMP's nor the first threads, or null.
inline const records_detail::ThreadPool* find_extra_pool(const RankProfile& rank) {
  const auto pool =
      std::ranges::find_if(rank.thread_pools, [](const records_detail::ThreadPool& one) {
        return one.name != tools::first_thread_pool && !is_openmp_pool(one);
      });
  return pool != rank.thread_pools.end() ? &*pool : nullptr;
}

inline std::string advise_on_pools(const RankProfile& rank, std::size_t cpu_count) {
  constexpr std::pair<const char*, const char*> settings[] = {
      {"openblas", "OPENBLAS_NUM_THREADS=1"},
      {"blas_thread_server", "OPENBLAS_NUM_THREADS=1"},
      {"libblas.", "OPENBLAS_NUM_THREADS=1"},
      {"blis", "BLIS_NUM_THREADS=1"},
      {"mkl", "MKL_NUM_THREADS=1"},
      {"libmpich", "MPIR_CVAR_ASYNC_PROGRESS=0"},
      {"libmpi.so.12", "MPIR_CVAR_ASYNC_PROGRESS=0 I_MPI_ASYNC_PROGRESS=0"}};
  const records_detail::ThreadPool* extra = find_extra_pool(rank);
  int thread_count = 0;
  for (const records_detail::ThreadPool& pool : rank.thread_pools) thread_count += pool.threads;
  if (std::cmp_less_equal(thread_count, cpu_count))
    return "There is a CPU for each, so bind the threads apart: `export OMP_PROC_BIND=spread "
           "OMP_PLACES=cores`.";
  if (extra == nullptr) {
    const auto openmp_count = std::ranges::count_if(rank.thread_pools, is_openmp_pool);
    if (openmp_count > 1)
      return "Link one OpenMP runtime only, or `export OMP_WAIT_POLICY=passive`.";
    if (openmp_count == 0)
      return tools::format("Start at most {} at once.", text::count(cpu_count, "worker"));
    if (rank.metrics.threads && *rank.metrics.threads <= static_cast<double>(cpu_count))
      return "Turn nested parallel regions off: `export OMP_MAX_ACTIVE_LEVELS=1`.";
    return tools::format("`export OMP_NUM_THREADS={}`, or give the rank more CPUs.", cpu_count);
  }
  for (const auto& [part, setting] : settings) {
    if (extra->name.contains(part)) return tools::format("`export {}`", setting);
  }
  if (extra->name.contains("fftw"))
    return "Pass 1 to fftw_plan_with_nthreads, or link libfftw3_omp.";
  return tools::format(
      "Start fewer threads in {}, let them sleep instead of polling, or give the rank a CPU for "
      "each.",
      extra->name);
}

inline Findings diagnose_competing_pools(const Report& job) {
  using catalogue::CompetingPools;
  using records_detail::ThreadPool;
  const Profile& profile = *job.profile;
  const auto sum_pools = [](const RankProfile& rank, auto ThreadPool::* member) {
    double sum = 0;
    for (const ThreadPool& pool : rank.thread_pools) sum += pool.*member;
    return sum;
  };
  const auto get_queue_seconds = [&](const RankProfile& rank) {
    return sum_pools(rank, &ThreadPool::threads) > 1
               ? sum_pools(rank, &ThreadPool::run_queue_seconds) -
                     2 * rank.metrics.throttled_seconds.value_or(0)
               : 0;
  };
  const RankProfile& rank = *std::ranges::max_element(profile.ranks, {}, get_queue_seconds);
  const double queued = get_queue_seconds(rank);
  const double share =
      queued / std::max(rank.seconds, queued + sum_pools(rank, &ThreadPool::cpu_seconds));
  if (share < CompetingPools::min_share || queued < catalogue::Disturbed::run_wait_seconds)
    return {};

  std::map<int, CpuSet> masks;
  for (const ThreadPlace& place : job.placement) {
    if (place.host == rank.host && !place.idle) masks[place.rank] = masks[place.rank] | place.cpus;
  }
  const CpuSet cpus = masks[rank.rank];
  double foreign_seconds = rank.metrics.cpus_busy_seconds.value_or(0);
  double sharing_ranks = 0;
  for (const RankProfile& other : profile.ranks) {
    const auto mask = masks.find(other.rank);
    if (mask == masks.end() || mask->second.empty()) continue;
    const double overlap = static_cast<double>((mask->second & cpus).size()) /
                           static_cast<double>(mask->second.size());
    foreign_seconds -= overlap * sum_pools(other, &ThreadPool::cpu_seconds);
    sharing_ranks += overlap;
  }
  if (cpus.empty() || foreign_seconds >= CompetingPools::foreign_share * queued) return {};

  std::vector<std::string> pools;
  for (const ThreadPool& pool : rank.thread_pools) {
    pools.push_back(pool.name != tools::first_thread_pool
                        ? tools::format("{} of {}", pool.threads, pool.name)
                    : pool.threads > 1 ? tools::format("{} processes", pool.threads)
                                       : "the main thread");
  }
  return with_lost_share(
      CompetingPools::warning_if(
          queued >= CompetingPools::warning_seconds,
          tools::format("The program's own threads compete for {}{}{}: {}. They wait for a CPU for "
                        "{} of their time.",
                        text::count(cpus.size(), "CPU"), describe_rank(rank, profile),
                        sharing_ranks > 1 ? ", with those of other ranks" : "",
                        text::join(pools, ", "), text::percent(share)),
          advise_on_pools(rank, static_cast<std::size_t>(std::max(
                                    1.0, static_cast<double>(cpus.size()) / sharing_ranks))),
          "", {rank.host}),
      share);
}

}  // namespace pintick::rules_detail
