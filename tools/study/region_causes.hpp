#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "pintick/base/units.hpp"
#include "study/messages.hpp"
#include "study/region_pair.hpp"
#include "support/format.hpp"

// What to say about a region that changed.
namespace pintick::tools::compare {

// These only choose the words of a finding.
// A lag below this share of the waiting does not explain it.
inline constexpr double explaining_lag_share = 0.25;
// A region with less own time than this mostly repeats the lag of the regions inside it.
inline constexpr double innermost_own_share = 0.5;
// Above this, a region's own time is too near its whole time to be worth a sentence.
inline constexpr double whole_own_share = 0.9;
// Ranks with equal work stay closer to their mean than this.
inline constexpr double imbalance_factor = 1.25;

// Time off the CPUs explains a change if it grew by this share of it.
inline constexpr double explaining_off_cpu_share = 0.5;

// What the two sides show besides their regions.
struct Evidence {
  int hosts = 0;  // Of B. 0 if unknown.
  bool more_cores = false;
  bool mpi_timed = false;
  double more_off_cpu = 0;  // Seconds, for a rank.
};

// The mean time for which a rank's threads were ready to run and had no CPU, or were throttled.
inline double compute_off_cpu_seconds(const LaunchSet& set) {
  const Report& launch = set.get_median_launch();
  double mean = 0;
  if (!launch.profile) return mean;
  for (const RankProfile& rank : launch.profile->ranks) {
    mean += std::fmax(rank.metrics.run_queue_seconds.value_or(0) / set.size.threads,
                      rank.metrics.throttled_seconds.value_or(0)) /
            static_cast<double>(launch.profile->ranks.size());
  }
  return mean;
}

inline Evidence collect_evidence(const LaunchSet& a, const LaunchSet& b, bool more_cores) {
  const std::vector<Region>& regions = b.get_median_launch().regions;
  return {b.size.nodes, more_cores,
          std::ranges::any_of(regions,
                              [](const Region& region) { return is_mpi_call(region.path.back()); }),
          compute_off_cpu_seconds(b) - compute_off_cpu_seconds(a)};
}

// The work that holds the others up: the innermost region whose slowest rank is furthest behind.
inline std::string describe_imbalance(const std::vector<RegionPair>& pairs, double waiting) {
  const RegionPair* worst = nullptr;
  double worst_lag = explaining_lag_share * waiting;
  for (const RegionPair& pair : pairs) {
    const Region* region = pair.b.region;
    if (!region || is_mpi_call(region->path.back()) ||
        pair.b.own < innermost_own_share * pair.b.seconds)
      continue;
    const double lag = region->seconds.max - region->seconds.mean;
    if (!(lag > worst_lag)) continue;
    worst = &pair;
    worst_lag = lag;
  }
  if (!worst) return "";
  const Region& region = *worst->b.region;
  return tools::format(
      " In {}, {} takes {} more than the mean.", worst->name,
      region.slowest_host.empty()
          ? "the slowest rank"
          : tools::format("rank {} on {}", region.slowest_rank, region.slowest_host),
      text::seconds(worst_lag));
}

// Splits an MPI call's growth. Unless waiting was measured, the fastest rank is taken to have
// arrived last, so that its time is all transfer.
inline void explain_mpi_call(const RegionPair& pair, const std::vector<RegionPair>& all,
                             const Evidence& evidence, Finding& finding) {
  const bool measured = pair.b.region->waiting && (!pair.a.region || pair.a.region->waiting);
  const auto waiting = [&](const Side& side) {
    if (!side.region) return 0.0;
    const Spread& time = side.region->seconds;
    return measured ? side.region->waiting->mean : time.mean - time.min;
  };
  const auto transfer = [&](const Side& side) {
    return side.region ? side.region->seconds.mean - waiting(side) : 0;
  };
  const double more_waiting = waiting(pair.b) - waiting(pair.a);
  const double more_transfer = transfer(pair.b) - transfer(pair.a);
  const bool waits = std::max(more_waiting, more_transfer) > 0 ? more_waiting > more_transfer
                                                               : waiting(pair.b) > transfer(pair.b);
  const std::string figures =
      tools::format("went from {} to {}, and transfer from {} to {}.",
                    text::seconds(waiting(pair.a)), text::seconds(waiting(pair.b)),
                    text::seconds(transfer(pair.a)), text::seconds(transfer(pair.b)));
  const bool one_host = evidence.hosts == 1;
  if (waits) {
    finding.cause = "Mostly waiting for late ranks, so the fault lies before the call.";
    finding.advice =
        std::string(
            "Look for imbalance in the work before it, and run pintick doctor for a slow ") +
        (one_host ? "core." : "host.");
  } else if (one_host) {
    finding.cause =
        "Mostly transfer, within one host: more or smaller messages, ranks that compete for"
        " memory bandwidth, or a slower transport than shared memory.";
    finding.advice =
        "Compare the call's counts and bytes, and run pintick check the way the job is launched.";
  } else {
    finding.cause = "Mostly transfer: ranks share an adapter, or messages became too small.";
    finding.advice =
        "See where bandwidth stops growing with pintick bench multipair, then try fewer"
        " ranks a node or another MPI build.";
  }
  if (measured) {
    finding.message += " Waiting " + figures;
  } else {
    finding.cause += " Judged by the quickest rank, waiting " + figures;
    finding.advice += " pintick run --profile --waits measures the split.";
  }
  if (waits) finding.message += describe_imbalance(all, waiting(pair.b));
}

inline void explain_work(const RegionPair& pair, const Evidence& evidence, Finding& finding) {
  const Spread spread = pair.b.region ? pair.b.region->seconds : Spread{};
  finding.advice = "Run pintick check the way the job is launched, and try fewer ranks a node.";
  if (spread.max > imbalance_factor * spread.mean) {
    const std::string& host = pair.b.region->slowest_host;
    finding.message += " The slowest rank takes " + text::seconds(spread.max) +
                       (host.empty() ? "." : ", on " + host + '.');
    finding.cause =
        evidence.hosts == 1 ? "Uneven work, or a slow core." : "Uneven work, or a slow host.";
  } else if (!evidence.more_cores) {
    finding.cause = "More work, slower code, or less of the machine. The times alone cannot tell.";
    finding.advice = "Look for what differs: code, input, binding, library or settings.";
  } else if (!evidence.mpi_timed) {
    finding.cause =
        "Communication, input and output, or work that every rank repeats. These timers"
        " do not tell them apart.";
    finding.advice = "pintick run --profile splits the time of both sizes.";
  } else {
    finding.cause =
        "Work that every rank repeats, or ranks that compete for cores, memory"
        " bandwidth or memory.";
  }
}

// Writes the message, cause and advice of a finding that has only its id and severity.
inline Finding make_region_finding(Finding finding, const RegionPair& pair,
                                   const std::vector<RegionPair>& all, const Evidence& evidence,
                                   const std::string& figures) {
  finding.message =
      tools::format("{} went from {} to {}{}",
                    pair.row == Row::outside   ? "The time outside regions and MPI"
                    : pair.row == Row::startup ? "The time of start-up and shutdown"
                                               : pair.name,
                    text::seconds(pair.a.seconds), text::seconds(pair.b.seconds), figures);
  if (pair.b.own < whole_own_share * pair.b.seconds) {
    finding.message += tools::format(" Outside the regions within it, it went from {} to {}.",
                                     text::seconds(pair.a.own), text::seconds(pair.b.own));
  }
  if (!pair.b.present || pair.excess <= 0) return finding;
  if (evidence.more_off_cpu >= explaining_off_cpu_share * pair.excess) {
    finding.cause = "The ranks were off their CPUs for " + text::seconds(evidence.more_off_cpu) +
                    " longer: another job, a CPU quota, or more threads than CPUs.";
    finding.advice =
        "Run pintick check the way the job is launched, and repeat on a quiet machine.";
  } else if (pair.b.region && is_mpi_call(pair.b.region->path.back())) {
    explain_mpi_call(pair, all, evidence, finding);
  } else {
    explain_work(pair, evidence, finding);
  }
  return finding;
}

}  // namespace pintick::tools::compare
