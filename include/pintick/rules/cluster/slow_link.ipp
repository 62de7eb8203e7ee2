#pragma once

#include <algorithm>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/rules/cluster/slow_link.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE double LinkSample::get_min_bandwidth() const { return std::min(bandwidth, back); }

PINTICK_INLINE LinkNorm::LinkNorm(const std::vector<LinkSample>& links) {
  std::vector<double> bandwidths;
  std::vector<double> speeds;
  for (const LinkSample& link : links) {
    bandwidths.push_back(link.bandwidth);
    bandwidths.push_back(link.back);
    speeds.push_back(1 / link.latency);
  }
  bandwidth_ = stats_detail::Norm(bandwidths);
  speed_ = stats_detail::Norm(speeds);
}

PINTICK_INLINE double LinkNorm::health(const LinkSample& link) const {
  return std::min(link.get_min_bandwidth() / bandwidth(), latency() / link.latency);
}

PINTICK_INLINE LinkSuspects::LinkSuspects(const std::vector<LinkSample>& links, std::size_t hosts,
                                          const LinkNorm& norm) {
  std::vector<std::vector<LinkSample>> of_host(hosts);
  for (const LinkSample& link : links) {
    of_host[static_cast<std::size_t>(link.from)].push_back(link);
    of_host[static_cast<std::size_t>(link.to)].push_back(link.reversed());
    (norm.slow(link) ? slow_links : healthy).push_back(link);
  }
  if (healthy.empty()) healthy = select_faster_half(links, norm);
  const std::vector<bool> is_suspect_host = add_suspect_hosts(of_host, norm);
  const auto is_suspect = [&](int host) -> bool {
    return is_suspect_host[static_cast<std::size_t>(host)];
  };
  for (const LinkSample& link : links) {
    if (!norm.slow(link) || is_suspect(link.from) || is_suspect(link.to)) continue;
    suspects.push_back({false, {link}});
    ++slow_pairs;
  }
  std::stable_sort(suspects.begin(), suspects.end(), [&](const auto& a, const auto& b) {
    if (a.whole_host != b.whole_host) return a.whole_host;
    return norm.health(a.links.front()) < norm.health(b.links.front());
  });
}

PINTICK_INLINE std::vector<LinkSample> LinkSuspects::select_faster_half(
    std::vector<LinkSample> links, const LinkNorm& norm) {
  // The only link has no peer but its own faster direction.
  if (links.size() == 1 &&
      links[0].get_min_bandwidth() * catalogue::SlowLink::single_link_factor > norm.bandwidth()) {
    return {};
  }
  std::stable_sort(links.begin(), links.end(),
                   [&](const auto& a, const auto& b) { return norm.health(a) > norm.health(b); });
  links.resize((links.size() + 1) / 2);
  return links;
}

PINTICK_INLINE std::vector<bool> LinkSuspects::add_suspect_hosts(
    const std::vector<std::vector<LinkSample>>& of_host, const LinkNorm& norm) {
  using Slow = catalogue::SlowLink;
  constexpr std::size_t partners = 3;
  std::vector<bool> all_slow;
  std::vector<double> best;
  for (const std::vector<LinkSample>& links : of_host) {
    double slow = 0;
    best.push_back(0);
    for (const LinkSample& link : links) {
      slow += norm.slow(link) ? 1 : 0;
      best.back() = std::max(best.back(), norm.health(link));
    }
    all_slow.push_back(slow >= 2 &&
                       slow / static_cast<double>(links.size()) >= Slow::whole_host_share);
  }
  std::vector<bool> is_suspect_host(of_host.size());
  for (std::size_t host = 0; host < of_host.size(); ++host) {
    if (!all_slow[host]) continue;
    LinkSuspect suspect{true, {}};
    for (const LinkSample& link : of_host[host]) {
      const auto to = static_cast<std::size_t>(link.to);
      const bool better =
          !all_slow[to] || best[host] < (1 - Slow::bandwidth_deficit_share) * best[to];
      if (better && suspect.links.size() < partners) suspect.links.push_back(link);
    }
    is_suspect_host[host] = !suspect.links.empty();
    if (is_suspect_host[host]) suspects.push_back(suspect);
  }
  return is_suspect_host;
}

inline LinkSample merge_best_samples(const std::vector<LinkSample>& samples) {
  LinkSample best = samples.front();
  for (const LinkSample& sample : samples) {
    best.latency = std::min(best.latency, sample.latency);
    best.bandwidth = std::max(best.bandwidth, sample.bandwidth);
    best.back = std::max(best.back, sample.back);
  }
  return best;
}

PINTICK_INLINE Findings diagnose_slow_link(bool whole_host, const std::vector<LinkSample>& repeats,
                                           const LinkNorm& survey, const LinkNorm& control,
                                           const std::vector<std::string>& hosts) {
  const LinkSample best = merge_best_samples(repeats);
  const std::string& from = hosts[static_cast<std::size_t>(best.from)];
  const std::string& to = hosts[static_cast<std::size_t>(best.to)];
  const bool out =
      survey.is_bandwidth_low(best.bandwidth) && control.is_bandwidth_low(best.bandwidth);
  const bool in = survey.is_bandwidth_low(best.back) && control.is_bandwidth_low(best.back);
  std::vector<std::string> observations;
  if (out || in) {
    const auto format_direction = [&](bool outward) {
      return text::quantity(outward ? best.bandwidth : best.back, "B/s") +
             (whole_host ? (outward ? " when it sends" : " when it receives")
                         : " from " + (outward ? from + " to " + to : to + " to " + from));
    };
    observations.push_back((out && in ? format_direction(true) + " and " + format_direction(false)
                                      : format_direction(out)) +
                           " against the usual " + text::quantity(survey.bandwidth(), "B/s"));
  }
  if (survey.is_latency_high(best) && control.is_latency_high(best)) {
    observations.push_back("a latency of " + text::seconds(best.latency) + " against the usual " +
                           text::seconds(survey.latency()));
  }
  if (observations.empty()) return {};
  const std::string values_text = text::join(observations, ", and ") + ", in the best of " +
                                  text::count(repeats.size(), "repeat") +
                                  " on an otherwise idle network." +
                                  (out == in ? "" : " The other direction is not slow.");
  if (whole_host) {
    return {catalogue::SlowLink::warning(
        from + " is slow with every partner: " + values_text,
        "Leave it out, and have its link's width and speed checked (ibstat or ethtool, and "
        "lspci -vv).",
        "Its own adapter, cable or switch port.", {from})};
  }
  if (hosts.size() == 2) {
    return {catalogue::SlowLink::warning(
        "The link between " + from + " and " + to + " is slow in one direction: " + values_text,
        "Survey with a third host, which shows whose link it is.",
        "The adapter, cable or switch port of either host.", {from, to})};
  }
  return {catalogue::SlowLink::warning(
      from + " and " + to + " are slow together, though fine with others: " + values_text,
      "Leave out either one, and have the route between them checked (ibtracert or traceroute).",
      "A link between switches on their route.", {from, to})};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
