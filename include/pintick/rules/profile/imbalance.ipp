#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/regions.hpp"
#include "pintick/records/region.hpp"
#include "pintick/rules/profile/imbalance.hpp"
#include "pintick/rules/profile/off_cpu.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// Time in MPI calls is left out: there the slowest rank is the one that waits. Where the ranks'
// times are known only as a range, they must be uneven at both ends of it.
inline double compute_imbalance_seconds(const Region& region) {
  const double imbalanced = region.computing.max - region.computing.mean;
  if (!region.seconds_at_most) return imbalanced;
  const double in_mpi = region.seconds.mean - region.computing.mean;
  return std::min(imbalanced, region.seconds_at_most->max - region.seconds_at_most->mean + in_mpi);
}

inline bool is_inside(const Region& inner, const Region& outer) {
  return inner.path.size() > outer.path.size() &&
         std::equal(outer.path.begin(), outer.path.end(), inner.path.begin());
}

// Where MPI calls are not timed, the region in which ranks wait looks like the late one reversed.
inline bool is_complementary(const Region& waiting, const Region& late) {
  return waiting.idlest_rank == late.busiest_rank && !is_inside(late, waiting) &&
         waiting.computing.mean - waiting.computing.min < 2 * compute_imbalance_seconds(late);
}

// The late rank hardly waits, so of two regions that mirror each other, the work is the one whose
// shortest rank takes much longer.
inline bool has_longer_minimum(const Region& region, const Region& other) {
  const double negligible =
      catalogue::Imbalance::negligible_share *
      std::max(compute_imbalance_seconds(region), compute_imbalance_seconds(other));
  return region.computing.min >
         catalogue::Imbalance::work_factor * std::max(other.computing.min, negligible);
}

inline bool can_distinguish_work_from_wait(const Region& a, const Region& b) {
  return has_longer_minimum(a, b) || has_longer_minimum(b, a);
}

// The earlier is taken for the work, unless the times or the user's mark speak for the later.
inline bool waits_for_later(const Region& earlier, const Region& later) {
  using Imbalance = catalogue::Imbalance;
  if (!is_complementary(earlier, later)) return false;
  if (can_distinguish_work_from_wait(earlier, later)) {
    return has_longer_minimum(later, earlier) &&
           compute_imbalance_seconds(later) >=
               Imbalance::similar_loss_share * compute_imbalance_seconds(earlier);
  }
  if (earlier.marked_as_wait != later.marked_as_wait) return earlier.marked_as_wait;
  // One late rank is more common than one early rank.
  return compute_imbalance_seconds(later) >
         Imbalance::work_factor * compute_imbalance_seconds(earlier);
}

// The uneven regions that no uneven region inside them explains, likely causes before likely waits.
inline std::vector<const Region*> find_imbalanced_regions(const Report& report,
                                                          double min_seconds) {
  std::vector<const Region*> imbalanced;
  const auto consider = [&](const Region& region) {
    if (region.ranks > 1 && compute_imbalance_seconds(region) >= min_seconds)
      imbalanced.push_back(&region);
  };
  consider(report.profile->run);
  for (const Region& region : report.regions) consider(region);

  std::vector<const Region*> deepest;
  for (std::size_t i = 0; i < imbalanced.size(); ++i) {
    bool explained = false;
    // In tree order, so the regions inside one follow it.
    for (std::size_t j = i + 1; j < imbalanced.size() && is_inside(*imbalanced[j], *imbalanced[i]);
         ++j) {
      explained = explained || compute_imbalance_seconds(*imbalanced[j]) >=
                                   catalogue::Imbalance::explained_share *
                                       compute_imbalance_seconds(*imbalanced[i]);
    }
    if (!explained) deepest.push_back(imbalanced[i]);
  }

  std::vector<const Region*> causes;
  std::vector<const Region*> waits;
  for (auto region = deepest.begin(); region != deepest.end(); ++region) {
    auto later = region + 1;
    while (later != deepest.end() && !waits_for_later(**region, **later)) ++later;
    (later != deepest.end() ? waits : causes).push_back(*region);
  }
  causes.insert(causes.end(), waits.begin(), waits.end());
  return causes;
}

inline Finding make_imbalance_finding(const Region& region, double run_seconds, bool mpi_timed) {
  const double share = compute_imbalance_seconds(region) / run_seconds;
  const std::string where = region.path.empty()
                                ? "Outside MPI calls"
                                : "In " + text::quoted(text::join(region.path, "/"));
  Finding finding = catalogue::Imbalance::warning_if(
      share >= catalogue::Imbalance::warning_share,
      text::format(
          "%s, rank %d on %s takes %s against a mean of %s: %s lost, %s of the run.", where.c_str(),
          region.busiest_rank, region.busiest_host.c_str(),
          text::seconds(region.computing.max).c_str(), text::seconds(region.computing.mean).c_str(),
          text::seconds(compute_imbalance_seconds(region)).c_str(), text::percent(share).c_str()),
      "Spread this work more evenly. If it is even, run `pintick doctor` on that host.",
      "That rank has more work, or a slower or shared core.");
  finding.hosts.push_back(region.busiest_host);
  finding.lost_share = share;
  if (!mpi_timed) {
    finding.advice += text::format(
        " If ranks wait in MPI calls here, the late one is the one that waits least, rank %d; "
        "`pintick run --profile` tells waiting from work.",
        region.idlest_rank);
  }
  return finding;
}

PINTICK_INLINE Findings diagnose_imbalance(const Report& report) {
  constexpr std::size_t max_finding_count = 8;
  if (!report.profile) return {};
  const Region& run = report.profile->run;
  const bool mpi_timed = run.computing.mean < run.seconds.mean;
  std::vector<const Region*> named;
  Findings findings;
  const double min_seconds = std::max(catalogue::Imbalance::min_seconds,
                                      catalogue::Imbalance::note_share * run.seconds.max) +
                             compute_max_delay_seconds(*report.profile);
  for (const Region* region : find_imbalanced_regions(report, min_seconds)) {
    // Without MPI's times, ranks differ over the whole run only in when they started.
    if (region == &run && !mpi_timed) continue;
    std::size_t cause = mpi_timed ? named.size() : 0;
    while (cause < named.size() && !is_complementary(*region, *named[cause])) ++cause;
    if (cause < named.size()) {
      findings[cause].cause +=
          " The others seem to wait for it in " + text::quoted(text::join(region->path, "/")) + '.';
      if (!can_distinguish_work_from_wait(*region, *named[cause]) && !region->marked_as_wait)
        findings[cause].cause += " The times would also fit the reverse.";
    } else if (named.size() < max_finding_count) {
      named.push_back(region);
      findings.push_back(make_imbalance_finding(*region, run.seconds.max, mpi_timed));
    }
  }
  return findings;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
