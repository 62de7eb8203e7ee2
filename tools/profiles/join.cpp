#include "profiles/join.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "pintick/base/pack.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/region/to_report.hpp"
#include "pintick/report/stack_text.hpp"
#include "pintick/rules/placement.hpp"
#include "profiles/causes.hpp"
#include "profiles/positions.hpp"
#include "profiles/rules/efficiency.hpp"
#include "profiles/rules/slow_blas.hpp"
#include "profiles/rules/tcp_payload.hpp"
#include "profiles/rules/thread_use.hpp"
#include "profiles/rules/turns_waiting.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

using region_detail::RankRange;

// The findings that finish() makes anew from the joined figures.
constexpr std::string_view derived_finding_ids =
    "disturbed throttled swapping imbalance region-serialised region-time-uncertain "
    "thread-imbalance serial-time slow-blas slow-transport incomplete-run";

region_detail::TallyEntry to_tally_entry(const Region& region, int rank) {
  const auto to_range = [&](const Spread& spread) { return RankRange::of(spread.max, rank); };
  region_detail::TallyEntry entry{
      .ranks = 1,
      .threads = region.threads,
      .calls = region.calls,
      .seconds = to_range(region.seconds),
      .at_most = to_range(region.seconds_at_most.value_or(region.seconds)),
      .exclusive = to_range(region.exclusive),
      .computing = to_range(region.computing),
      .waiting = to_range(region.waiting.value_or(Spread{})),
      .waiting_measured = region.waiting.has_value(),
      .serialised = region.serialised,
      .uncertain = region.seconds_at_most.has_value(),
      .shortest = region.shortest_call,
      .longest = region.longest_call,
      .flops = region.flops,
      .bytes = region.bytes,
      .thread_seconds = region.thread_seconds};
  for (const auto& metric : region.metrics) entry.metrics.set(metric.name, to_range(metric.value));
  return entry;
}

// From this priority on, a rank failed by itself.
constexpr int min_failure_priority = 4;

// Once one rank fails, the launcher ends the others with SIGTERM and then SIGKILL.
int get_ending_priority(const Report& report) {
  if (!report.about.unfinished) return 0;
  if (report.about.ending.empty()) return 1;
  const int signal = report.launch ? report.launch->signal.value_or(0) : 0;
  if (signal == SIGTERM || signal == SIGINT || signal == SIGHUP) return 2;
  if (signal == SIGKILL) return report.about.ending.contains("memory") ? 6 : 3;
  if (signal != 0) return 6;
  return report.launch && report.launch->exit_status ? 5 : 4;
}

void add_seconds(std::optional<double>& part, double seconds) { part = part.value_or(0) + seconds; }

// Makes every rank's time as long as the job's. A rank that is done waits in MPI_Finalize for the
// last.
void align_phases(Profile& profile, bool is_finished, ProfileLists& lists) {
  double max_main_seconds = 0;
  double core_count = 0;
  for (const RankProfile& rank : profile.ranks) {
    max_main_seconds = std::max(max_main_seconds, rules_detail::get_main_phase_seconds(rank));
    core_count += rank.metrics.cores.value_or(1);
    if (rank.metrics.startup_seconds)
      profile.startup_seconds =
          std::max(profile.startup_seconds.value_or(0), *rank.metrics.startup_seconds);
  }
  CallSite finalize{"MPI_Finalize", "(end of the run)", profile.ranks.size()};
  for (const RankProfile& rank : profile.ranks) {
    const double early = max_main_seconds - rules_detail::get_main_phase_seconds(rank);
    const double waiting = is_finished && rank.mpi_seconds ? early : 0;
    finalize.waiting_seconds += waiting;
    add_seconds(profile.split.waiting_seconds, waiting);
    add_seconds(profile.split.off_cpu_seconds, early - waiting);
    add_seconds(
        rank.metrics.threads ? profile.split.openmp_idle_seconds : profile.split.off_cpu_seconds,
        early * (rank.metrics.cores.value_or(1) - 1));
  }
  finalize.seconds = finalize.waiting_seconds;
  if (finalize.seconds > 0) lists.call_sites.add(finalize);
  if (!profile.startup_seconds) return;
  // Ranks leave MPI_Init together, but their processes start a little apart.
  const double outside_seconds = std::max(0.0, profile.run.seconds.max - max_main_seconds);
  profile.shutdown_seconds = std::max(0.0, outside_seconds - *profile.startup_seconds);
  profile.split.shutdown_seconds = core_count * *profile.shutdown_seconds;
  profile.split.startup_seconds = core_count * (outside_seconds - *profile.shutdown_seconds);
}

}  // namespace

void RankJoiner::add(const Report& rank_report) {
  const Profile& profile = *rank_report.profile;
  RankProfile usage =
      profile.ranks.empty() ? RankProfile{0, "", profile.run.seconds.max} : profile.ranks.front();
  usage.rank = rank_report.about.rank.value_or(usage.rank);
  if (ranks_.empty()) {
    joined_.about = rank_report.about;
    joined_.launch = rank_report.launch;
  }
  ranks_.push_back(usage);
  add_regions(rank_report, usage.rank);
  add_ending(rank_report, usage.rank);
  carry_findings(rank_report.findings);
  joined_.placement.append_range(rank_report.placement);
  joined_.processes.append_range(rank_report.processes);
  if (!rank_report.layouts.empty()) layouts_.try_emplace(usage.host, rank_report.layouts.front());

  for (const records_detail::SplitPart& part : records_detail::split_parts) {
    if (const auto& seconds = profile.split.*part.member)
      add_seconds(profile_.split.*part.member, *seconds);
  }
  lists_.add(profile);
  profile_.traffic.append_range(profile.traffic);
  profile_.positions.append_range(profile.positions);
}

void RankJoiner::add_regions(const Report& rank_report, int rank) {
  region_detail::Tally& tally = regions_.tally;
  tally.entries[0].merge(to_tally_entry(rank_report.profile->run, rank));
  tally.overhead_seconds = std::max(tally.overhead_seconds, rank_report.profile->overhead_seconds);
  tally.overhead_per_call =
      std::max(tally.overhead_per_call, rank_report.profile->overhead_per_call);
  for (const Region& region : rank_report.regions) {
    std::size_t index = 0;
    for (const std::string& name : region.path) {
      // Only an edited file lacks a region's parent.
      if (index != 0 && index != regions_.left_out && tally.entries[index].ranks == 0)
        tally.entries[index].merge(to_tally_entry({}, rank));
      index = regions_.child(index, name);
    }
    if (index != regions_.left_out) tally.entries[index].merge(to_tally_entry(region, rank));
  }
}

void RankJoiner::add_ending(const Report& rank_report, int rank) {
  const int priority = get_ending_priority(rank_report);
  if (priority > ending_priority_) {
    ending_priority_ = priority;
    ending_ranks_.clear();
    joined_.about.unfinished = rank_report.about.unfinished;
    joined_.about.ending = rank_report.about.ending;
    if (joined_.launch && rank_report.launch) {
      joined_.launch->exit_status = rank_report.launch->exit_status;
      joined_.launch->signal = rank_report.launch->signal;
    }
  }
  if (rank_report.about.ending == joined_.about.ending) ending_ranks_.push_back(rank);
  if (joined_.launch && rank_report.launch)
    joined_.launch->threads = std::max(joined_.launch->threads, rank_report.launch->threads);
}

// Each kind stays as the first rank with it tells it.
void RankJoiner::carry_findings(const Findings& findings) {
  const std::size_t earlier_count = findings_.size();
  std::set<std::size_t> repeated;
  for (const Finding& finding : findings) {
    if (base_detail::has_token(derived_finding_ids, finding.id) || is_cause(finding)) continue;
    const auto known =
        finding_index_.emplace(finding.id + '\n' + finding.advice, findings_.size()).first;
    if (known->second >= earlier_count) {
      findings_.push_back({finding, 1});
    } else if (repeated.insert(known->second).second) {
      ++findings_[known->second].rank_count;
    }
  }
}

void RankJoiner::add_placement(Report& job) {
  job.placement = std::move(joined_.placement);
  job.processes = std::move(joined_.processes);
  std::map<std::string, int> first_ranks;
  for (Process& process : job.processes) {
    process.memory_group = first_ranks.try_emplace(process.host, process.rank).first->second;
    // Slurm may give each task a control group of its own.
    const auto layout = layouts_.find(process.host);
    if (layout != layouts_.end()) layout->second.cpuset = layout->second.cpuset | process.cpuset;
  }
  std::map<std::string, std::size_t> index;
  for (const HostUsage& usage : job.hosts) {
    const auto layout = layouts_.find(usage.host);
    if (layout == layouts_.end()) continue;
    layout->second.hosts.clear();
    const auto [known, is_new] =
        index.emplace(base_detail::pack(layout->second), job.layouts.size());
    if (is_new) job.layouts.push_back(layout->second);
    job.layouts[known->second].hosts.push_back(usage.host);
  }
  const bool has_every_rank =
      !job.processes.empty() && std::cmp_equal(job.processes.size(), job.processes.front().world);
  if (has_every_rank && !job.layouts.empty()) job.add(diagnose_placement(job));
}

void RankJoiner::add_profile(Report& job) {
  Profile& profile = *job.profile;
  profile.split = profile_.split;
  align_phases(profile, !job.about.unfinished, lists_);
  lists_.store(profile, max_reported_rows, max_reported_stack_nodes);
  profile.traffic = std::move(profile_.traffic);
  sort_by_bytes(profile.traffic);
  profile.efficiency = rules_detail::efficiency_of(profile);
  job.add(rules_detail::turns_waiting(job));
  job.add(rules_detail::thread_imbalance(profile));
  job.add(rules_detail::serial_time(profile));
  job.add(rules_detail::slow_blas(profile));
  job.add(rules_detail::tcp_payload(job));
  if (!job.about.unfinished) return;
  profile.positions = group_positions(profile_.positions);
  const std::string stall = describe_stall(profile.positions);
  // The time of ranks that wait for a stuck or dead one says nothing about their share of the work.
  const bool has_failed = ending_priority_ >= min_failure_priority;
  if (!stall.empty() || has_failed)
    std::erase_if(job.findings,
                  [](const Finding& finding) { return finding.id == catalogue::Imbalance::id; });
  job.findings.insert(
      job.findings.begin(),
      catalogue::IncompleteRun::warning(
          "The times cover only part of a run." + (stall.empty() || has_failed ? "" : ' ' + stall),
          has_failed
              ? "Look at the program's own messages, and at where the failed rank was last seen."
          : stall.empty() ? "Run it to the end before you compare its time."
                          : "Check that every rank makes the matching call, with the same "
                            "communicator and tag."));
}

std::string RankJoiner::make_title(const Report& job) const {
  const std::string title = records_detail::get_default_title(
      job.about.kind.value_or(records_detail::ReportKind::regions));
  if (!job.about.unfinished || job.profile->split.empty()) return title;
  if (job.about.ending.empty())
    return title + " of a run that was still going after " +
           text::seconds(job.profile->run.seconds.max);
  return title + " of a run that ended with " + job.about.ending +
         (ending_ranks_.size() < ranks_.size()
              ? " on " + report_detail::format_rank_list(ending_ranks_)
              : "");
}

Report RankJoiner::finish() && {
  Report job = region_detail::to_report(regions_.tally, ranks_);
  job.about = joined_.about;
  job.launch = joined_.launch;
  add_placement(job);
  if (!profile_.split.empty()) add_profile(job);
  for (CarriedFinding& carried : findings_) {
    if (carried.rank_count > 1)
      carried.finding.message +=
          tools::format(" Seen on {} of {} ranks.", carried.rank_count, ranks_.size());
    job.findings.push_back(std::move(carried.finding));
  }
  if (!profile_.split.empty()) add_causes(job);
  job.about.title = make_title(job);
  if (ranks_.size() > 1) job.about.rank.reset();
  return job;
}

}  // namespace pintick::tools
