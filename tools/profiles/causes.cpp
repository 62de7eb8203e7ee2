#include "profiles/causes.hpp"

#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/catalogue/regions.hpp"
#include "pintick/catalogue/run.hpp"
#include "profiles/rules/contention.hpp"
#include "profiles/rules/fft_size.hpp"
#include "profiles/rules/io.hpp"
#include "profiles/rules/loops.hpp"
#include "profiles/rules/memory.hpp"
#include "profiles/rules/startup.hpp"
#include "support/catalogue/profile.hpp"

namespace pintick::tools {
namespace {

using namespace catalogue;
using records_detail::RankValues;
using rules_detail::get_metric;
using rules_detail::RankMetric;

template <class... Kinds>
bool is_one_of(const Finding& finding) {
  return ((finding.id == Kinds::id) || ...);
}

bool is_placement_fault(const Finding& finding) {
  return is_one_of<ThreadsStacked, RanksOverlap, Oversubscribed>(finding);
}

// The share of the run for which a rank's time in `metric` could give rise to `symptom`.
double compute_explained_share(const Profile& profile, RankMetric metric, const Finding& symptom) {
  const auto rank_count = static_cast<double>(profile.ranks.size());
  const bool is_lock = metric == &RankValues::lock_seconds;
  double sum = 0;
  double on_busiest_rank = 0;
  for (const RankProfile& rank : profile.ranks) {
    const double share = get_metric(rank, metric) / profile.run.seconds.max /
                         (is_lock ? rank.metrics.cores.value_or(1) : 1);
    sum += share;
    if (rank.rank == profile.run.busiest_rank) on_busiest_rank = share;
  }
  // A lock is unfair, so the thread that keeps getting it then waits at the barrier.
  if (is_lock && is_one_of<ThreadImbalance>(symptom) &&
      symptom.message.contains(text::quoted(profile.locks.front().site.function)))
    return 1;
  if (symptom.id != Imbalance::id)
    return is_one_of<ThreadImbalance>(symptom) || (!is_lock && is_one_of<SerialTime>(symptom))
               ? sum / rank_count
               : 0;
  // Without a host, it is of ranks that take turns at being late.
  return (symptom.hosts.empty() ? std::min(1.0, sum) : on_busiest_rank) - sum / rank_count;
}

void replace_symptoms(const Profile& profile, Finding& cause, Findings& symptoms) {
  // The rest goes with it, such as the formatting of what is written.
  constexpr double min_explained_share = 0.5;
  const RankMetric metric = is_one_of<SmallIo, IoWait>(cause) ? &RankValues::io_seconds
                            : cause.id == PageFaults::id      ? &RankValues::page_fault_seconds
                            : is_one_of<LockContention, FalseSharing>(cause)
                                ? &RankValues::lock_seconds
                                : nullptr;
  if (metric == nullptr) return;
  bool has_waiting_ranks = false;
  std::erase_if(symptoms, [&](const Finding& symptom) {
    if (!symptom.lost_share || compute_explained_share(profile, metric, symptom) <
                                   min_explained_share * *symptom.lost_share)
      return false;
    cause.severity = std::max(cause.severity, symptom.severity);
    has_waiting_ranks = has_waiting_ranks || symptom.id == Imbalance::id;
    return true;
  });
  if (has_waiting_ranks) cause.message += " The other ranks wait meanwhile.";
}

// With OpenMP's threads alone, a faulty placement is the cause. Another pool oversubscribes the
// host under any binding.
void add_competing_pools(Report& job, const Findings& causes) {
  const Findings competition = rules_detail::diagnose_competing_pools(job);
  if (competition.empty()) return;
  const bool is_placement =
      std::ranges::none_of(job.profile->ranks, rules_detail::find_extra_pool) &&
      std::ranges::any_of(job.findings, is_placement_fault);
  std::erase_if(job.findings, [&](const Finding& finding) {
    return (finding.id == Disturbed::id && finding.severity == Severity::warning) ||
           (is_one_of<Imbalance, ThreadImbalance, SerialTime, SlowBlas>(finding) &&
            finding.lost_share < 2 * *competition.front().lost_share) ||
           (!is_placement && is_one_of<Oversubscribed>(finding) &&
            competition.front().severity == Severity::warning);
  });
  // The kernel wakes a thread on the CPU of the one that released the lock.
  const bool is_lock_convoy = std::ranges::any_of(causes, [&](const Finding& cause) {
    return is_one_of<LockContention>(cause) && cause.lost_share > competition.front().lost_share;
  });
  if (!is_placement && !is_lock_convoy) job.add(competition);
  for (Finding& finding : job.findings) {
    if (is_placement_fault(finding)) finding.lost_share = competition.front().lost_share;
  }
}

// Where no CPU is free, the rank waits while its monitor reads a large program's symbols.
void attribute_wait_to_monitor(Report& job) {
  const RankProfile& rank =
      rules_detail::find_highest_rank(*job.profile, &RankValues::run_queue_seconds);
  const double seconds = rank.metrics.has(monitor_metric) ? rank.metrics.get(monitor_metric) : 0;
  if (!(seconds > rank.metrics.run_queue_seconds.value_or(0) / 2)) return;
  for (Finding& finding : job.findings) {
    if (!is_one_of<Disturbed>(finding) || finding.severity != Severity::warning) continue;
    finding.severity = Severity::note;
    finding.cause = "The profiler's monitor used " + text::seconds(seconds) +
                    " of CPU time, and no CPU was free for it.";
    finding.advice = "Leave a CPU free, or profile a longer run.";
  }
}

Findings describe_unexplained_loss(const Report& job) {
  using catalogue::CauseNotFound;
  const Profile& profile = *job.profile;
  const Efficiency& factors = profile.efficiency;
  if (!(factors.parallel.value_or(1) < CauseNotFound::efficiency_share) || job.about.unfinished)
    return {};
  struct Loss {
    double factor;
    std::string name;
    const char* advice;
  };
  const std::string longest_call =
      profile.call_sites.empty()
          ? ""
          : tools::format(", most of all in {} from {}", profile.call_sites.front().call,
                          profile.call_sites.front().caller);
  const Loss largest = std::ranges::min(
      {Loss{factors.load_balance.value_or(1), "uneven ranks", "Compare the ranks in their table."},
       Loss{
           factors.communication.value_or(1), "communication" + longest_call,
           "Profile again with `--waits`, which tells waiting from transfer, or with fewer ranks."},
       Loss{factors.openmp.value_or(1), "idle OpenMP threads",
            "Look at the tables of parallel regions and of sleep, or use fewer threads."},
       Loss{factors.main_phase.value_or(1), "start-up and shutdown",
            "Profile a longer run, if this one is only a trial."}},
      {}, &Loss::factor);
  const auto explains_loss = [&](const Finding& finding) {
    // These slow a run without lowering its parallel efficiency.
    return !is_one_of<Unoptimised, ScalarCode, MemoryBound, SlowFftSize, SlowBlas, MemoryGrowth>(
               finding) &&
           (finding.severity != Severity::note || finding.lost_share >= (1 - largest.factor) / 2);
  };
  if (std::ranges::any_of(job.findings, explains_loss)) return {};
  return rules_detail::with_lost_share(
      CauseNotFound::note(tools::format("The parallel efficiency is {}, and no rule found the "
                                        "cause. The largest loss, {}, is to {}.",
                                        text::percent(factors.parallel.value_or(1)),
                                        text::percent(1 - largest.factor), largest.name),
                          largest.advice),
      1 - largest.factor);
}

}  // namespace

bool is_cause(const Finding& finding) {
  return is_one_of<SlowStartup, SmallIo, IoWait, PageFaults, MemoryGrowth, LockContention,
                   FalseSharing, CompetingPools, Unoptimised, ScalarCode, MemoryBound, SlowFftSize,
                   CauseNotFound>(finding);
}

void add_causes(Report& job) {
  using namespace rules_detail;
  const Profile& profile = *job.profile;
  if (profile.ranks.empty() || !(profile.run.seconds.max > 0)) return;

  Findings causes;
  for (const auto diagnose :
       {diagnose_startup, diagnose_io, diagnose_page_faults, diagnose_memory_growth, diagnose_locks,
        diagnose_unoptimised, diagnose_scalar_code, diagnose_memory_bound, diagnose_fft_sizes})
    causes.append_range(diagnose(profile));

  if (std::ranges::any_of(causes, is_one_of<SlowFftSize>) && !profile.page_faults.empty() &&
      is_in_fftw(profile.page_faults.front()))
    std::erase_if(causes, is_one_of<PageFaults>);
  // The launcher takes a CPU to forward each line.
  if (std::ranges::any_of(causes, is_one_of<SmallIo>) &&
      is_standard_stream(profile.io_calls.front()))
    std::erase_if(job.findings, is_one_of<Disturbed>);
  add_competing_pools(job, causes);
  attribute_wait_to_monitor(job);
  for (Finding& cause : causes) replace_symptoms(profile, cause, job.findings);
  job.add(causes);
  job.add(describe_unexplained_loss(job));
  std::ranges::stable_sort(job.findings, std::greater(), [](const Finding& finding) {
    return is_one_of<IncompleteRun>(finding) ? 2 : finding.lost_share.value_or(0);
  });
}

}  // namespace pintick::tools
