#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/report.hpp"
#include "pintick/report/cause_text.hpp"
#include "profiles/rows.hpp"
#include "support/catalogue/causes.hpp"
#include "support/format.hpp"

// What the rules for causes have in common.
namespace pintick::rules_detail {

using RankMetric = std::optional<double> records_detail::RankValues::*;

inline double get_metric(const RankProfile& rank, RankMetric metric) {
  return (rank.metrics.*metric).value_or(0);
}

// `profile` must have a rank.
inline const RankProfile& find_highest_rank(const Profile& profile, RankMetric metric) {
  return *std::ranges::max_element(
      profile.ranks, {}, [&](const RankProfile& rank) { return get_metric(rank, metric); });
}

template <class Row>
double sum_seconds(const std::vector<Row>& rows) {
  double seconds = 0;
  for (const Row& row : rows) seconds += row.seconds;
  return seconds;
}

inline std::string describe_site(const records_detail::SourceSite& site, const Profile& profile) {
  return report_detail::format_site(site, 60, profile);
}

// " on rank 3", or nothing if the job has one rank.
inline std::string describe_rank(const RankProfile& rank, const Profile& profile) {
  return profile.ranks.size() > 1 ? tools::format(" on rank {}", rank.rank) : "";
}

inline Findings with_lost_share(Finding finding, double share) {
  finding.lost_share = std::min(share, 1.0);
  return {std::move(finding)};
}

// For a cause with a note_share and a warning_share.
template <class Cause>
Findings raise_cause(double share, const std::string& message, const std::string& advice,
                     const std::string& cause = "") {
  return with_lost_share(Cause::warning_if(share >= Cause::warning_share, message, advice, cause),
                         share);
}

template <class Cause>
bool is_significant(double share, double seconds) {
  return share >= Cause::note_share && seconds >= Cause::min_seconds;
}

}  // namespace pintick::rules_detail
