#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/communication.hpp"
#include "pintick/rules/measurement/last_arrival.hpp"
#include "pintick/stats/host_results.hpp"
#include "pintick/stats/summary.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// Whether `count` of `rounds` is most of them, and more than `fair_share` could give by chance.
inline bool is_significant_majority(double count, double rounds, double fair_share) {
  const double expected = fair_share * rounds;
  return count > rounds / 2 && count > expected + catalogue::LateRank::chance_sigmas *
                                                      std::sqrt(expected * (1 - fair_share));
}

PINTICK_INLINE Findings diagnose_last_arrival(const Result& result, double uncertainty) {
  if (result.ranks.size() < 2) return {};
  const RankResult* last = &result.ranks.front();
  const RankResult* most_often_late = last;
  double rounds = 0;
  for (const RankResult& rank : result.ranks) {
    rounds += static_cast<double>(rank.last_arrivals);
    if (rank.last_arrivals > last->last_arrivals) last = &rank;
    if (rank.late_starts > most_often_late->late_starts) most_often_late = &rank;
  }
  if (rounds == 0) return {};
  std::vector<double> others_early;
  for (const RankResult& rank : result.ranks) {
    if (&rank != last) others_early.push_back(rank.early_seconds);
  }
  const double lag = median(others_early) - last->early_seconds;
  const std::vector<HostResult> hosts = stats_detail::host_results(result.ranks);
  const HostResult* host = &hosts.front();
  for (const HostResult& other : hosts) {
    if (other.last_arrivals > host->last_arrivals) host = &other;
  }

  const auto ranks = static_cast<double>(result.ranks.size());
  const auto rank_count = static_cast<double>(last->last_arrivals);
  const auto host_count = static_cast<double>(host->last_arrivals);
  std::string message = "Rank " + std::to_string(last->rank) + " on " + last->host +
                        " arrived last in " + text::percent(rank_count / rounds) + " of " +
                        text::count(static_cast<std::size_t>(rounds), "round");
  if (lag > 0) message += ", " + text::seconds(lag) + " after the typical rank";
  message += '.';
  if (hosts.size() > 1) {
    message += " Host " + host->host + " was last in " + text::percent(host_count / rounds) + '.';
  }
  if (most_often_late->late_starts > 0) {
    message += " Rank " + std::to_string(most_often_late->rank) + " on " + most_often_late->host +
               " missed the most starts, " + std::to_string(most_often_late->late_starts) + '.';
  }
  message +=
      " The start skew was " + text::seconds(result.metrics.start_skew_seconds.value_or(0)) + '.';

  const bool one_rank = is_significant_majority(rank_count, rounds, 1 / ranks);
  const bool one_host = is_significant_majority(host_count, rounds, host->ranks / ranks);
  if (!(one_rank || one_host) || lag <= uncertainty ||
      lag < catalogue::LateRank::lag_share * result.time.median) {
    return {
        catalogue::LastArrival::note("No rank stands out as late. " + message, "Nothing to do.")};
  }
  return {catalogue::LateRank::note(
      message,
      "Change the order of the hosts: if the lateness stays with the host, check it with "
      "'pintick doctor'.",
      "It has more work, a slower or busier host, or the last place in a collective's pattern.",
      {one_rank ? last->host : host->host})};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
