#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/report.hpp"
#include "pintick/rules/profile/off_cpu.hpp"
#include "profiles/rules/evidence.hpp"
#include "support/catalogue/profile.hpp"

namespace pintick {
namespace rules_detail {

inline Findings thread_imbalance(const Profile& profile) {
  using catalogue::ThreadImbalance;
  const double all = records_detail::core_seconds(profile);
  // A thread that waits for a CPU keeps its whole team waiting, though the work is even.
  double delay_seconds = 0;
  for (const RankProfile& rank : profile.ranks) {
    delay_seconds += compute_lost_cpu_seconds(rank) * (rank.metrics.threads.value_or(1) - 1);
  }
  Findings findings;
  for (const ParallelRegion& region : profile.parallel_regions) {
    const double idle = region.idle_seconds - delay_seconds * std::min(1.0, region.seconds / all);
    if (idle < std::max({ThreadImbalance::note_share * all, ThreadImbalance::min_seconds,
                         ThreadImbalance::barrier_seconds * static_cast<double>(region.waits)})) {
      continue;
    }
    findings.push_back(ThreadImbalance::warning_if(
        idle >= ThreadImbalance::warning_share * all,
        text::format("In the parallel regions of %s, threads wait for each other for %s of %s: %s "
                     "of all cores' time is lost.",
                     text::quoted(region.name).c_str(), text::seconds(region.idle_seconds).c_str(),
                     text::seconds(region.seconds).c_str(),
                     text::percent(region.idle_seconds / all).c_str()),
        "Spread the work more evenly, or try `schedule(dynamic)`.",
        "Some threads have more work than others, or one works alone in `single`, `master` or "
        "`critical`."));
    findings.back().lost_share = region.idle_seconds / all;
  }
  return findings;
}

inline Findings serial_time(const Profile& profile) {
  using catalogue::SerialTime;
  double serial = 0;
  double unthreaded = 0;
  double run = 0;
  double ranks = 0;
  double threads = 0;
  for (const RankProfile& rank : profile.ranks) {
    if (!rank.metrics.serial_seconds.has_value()) continue;
    serial += rank.metrics.serial_seconds.value_or(0);
    unthreaded += rank.mpi_seconds.value_or(0) + rank.metrics.startup_seconds.value_or(0) +
                  rank.metrics.shutdown_seconds.value_or(0);
    run += rank.seconds;
    ranks += 1;
    threads = std::max(threads, rank.metrics.threads.value_or(0));
  }
  if (ranks == 0 ||
      serial < std::max(SerialTime::note_share * run, SerialTime::min_seconds * ranks))
    return {};
  return with_lost_share(
      SerialTime::warning_if(
          serial >= SerialTime::warning_share * run,
          text::format("For %s of the run, %s, one of %.0f threads works alone outside parallel "
                       "regions. More threads could make the run at most %.2f times as fast.",
                       text::percent(serial / run).c_str(), text::seconds(serial / ranks).c_str(),
                       threads, std::max(1.0, run / (serial + unthreaded))),
          std::string(profile.efficiency.communication ? "Use more ranks with fewer threads"
                                                       : "Use fewer threads") +
              ", or thread the largest serial functions."),
      serial / run * (1 - 1 / threads));
}

}  // namespace rules_detail
}  // namespace pintick
