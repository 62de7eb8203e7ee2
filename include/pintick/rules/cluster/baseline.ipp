#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "pintick/base/finite.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/catalogue/reading.hpp"
#include "pintick/records/series.hpp"
#include "pintick/records/time_ratio.hpp"
#include "pintick/rules/cluster/baseline.hpp"
#include "pintick/stats/summary.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE bool is_survey(const Report& report) {
  return !report.links.empty() || std::ranges::any_of(report.series, [](const Series& series) {
    return series.x == "host";
  });
}

// One value, in the baseline and in the current survey.
struct Drift {
  std::string what;
  std::string unit;
  double before;
  double now;
  Replication replication;
  double warning_factor;
  std::vector<std::string> hosts{};
  double noticeable_factor = 1;  // A smaller change is not reported.

  double slowdown() const { return unit == "s" ? now / before : before / now; }
  bool is_slower() const {
    const double factor = slowdown();
    return TimeRatio{factor, factor, factor, replication}.verdict() == Verdict::first_faster &&
           factor >= noticeable_factor;
  }
};

// A host that the baseline lacks is compared with its median host. Rates of different numbers of
// cores are not compared. `machines` counts hosts that drift apart from each other.
inline std::vector<Drift> compute_host_drifts(const Series& now, const Series& before,
                                              std::size_t machines) {
  std::map<std::string, const Point*> named;
  std::map<double, std::vector<double>> by_cores;
  double spread = 0;
  for (const Series* series : {&now, &before}) {
    std::vector<double> spreads;
    for (const Point& point : series->points)
      spreads.push_back(point.metrics->spread_share.value_or(0));
    if (!spreads.empty()) spread = std::max(spread, median(spreads));
  }
  for (const Point& point : before.points) {
    if (!base_detail::is_positive(point.value)) continue;
    named[point.label] = &point;
    by_cores[point.metrics->cores.value_or(0)].push_back(point.value);
  }
  const bool many =
      std::min(machines, before.points.size()) >= catalogue::NoChange::min_launch_count;
  const auto replication = many ? Replication::repeated_launches : Replication::single_launches;
  const double noise = 1 + catalogue::SlowHost::noise_factor * spread;
  const std::string what = now.name + " on " + now.tags.slot;

  std::vector<Drift> drifts;
  for (const Point& point : now.points) {
    // A baseline without core counts matches any count.
    const double cores = by_cores.contains(0) ? 0 : point.metrics->cores.value_or(0);
    if (by_cores.count(cores) == 0 || !base_detail::is_positive(point.value)) continue;
    const auto same = named.find(point.label);
    const bool own = same != named.end() && same->second->metrics->cores.value_or(0) == cores;
    drifts.push_back({what + " of " + point.label,
                      now.unit,
                      own ? same->second->value : median(by_cores[cores]),
                      point.value,
                      replication,
                      std::max(TimeRatio::thresholds(replication).drift, noise),
                      {point.label}});
  }
  if (drifts.size() < catalogue::NoChange::min_launch_count) return drifts;
  // Single hosts among this many have peers, and slow-host judges them.
  std::sort(drifts.begin(), drifts.end(),
            [](const Drift& a, const Drift& b) { return a.slowdown() < b.slowdown(); });
  Drift middle = drifts[(drifts.size() - 1) / 2];
  middle.what = what + " of the median host";
  middle.hosts.clear();
  return {middle};
}

inline std::vector<Drift> compute_link_drifts(const Report& now, const Report& before,
                                              std::size_t machines) {
  if (now.links.empty() || before.links.empty()) return {};
  const auto get_median = [](const Report& report, double Link::* member) {
    std::vector<double> values;
    values.reserve(report.links.size());
    for (const Link& link : report.links) values.push_back(link.*member);
    return median(values);
  };
  using Slow = catalogue::SlowLink;
  const double narrow = 1 / (1 - Slow::bandwidth_deficit_share);
  const bool one = now.links.size() == 1;
  const std::string what =
      one ? " between " + now.links[0].from + " and " + now.links[0].to : " of the median link";
  const bool many = machines >= catalogue::NoChange::min_launch_count;
  return {{"bandwidth" + what, "B/s", get_median(before, &Link::bandwidth),
           get_median(now, &Link::bandwidth), Replication::single_launches,
           many ? narrow : Slow::single_link_factor},
          {"latency" + what,
           "s",
           get_median(before, &Link::latency),
           get_median(now, &Link::latency),
           Replication::single_launches,
           Slow::latency_factor,
           {},
           narrow}};
}

inline bool is_same_probe(const Series& a, const Series& b) {
  return a.x == "host" && b.x == "host" && a.unit == b.unit &&
         records_detail::get_benchmark_name(a) == records_detail::get_benchmark_name(b);
}

// The cores of each host, over all slots of one probe.
inline std::map<std::string, double> count_surveyed_cores(const Report& report,
                                                          const Series& probe) {
  std::map<std::string, double> cores;
  for (const Series& series : report.series) {
    if (!is_same_probe(series, probe)) continue;
    for (const Point& point : series.points) cores[point.label] += point.metrics->cores.value_or(0);
  }
  return cores;
}

// The rates of such hosts cannot be compared, so nothing else would tell. A host that the baseline
// lacks is compared with its smallest.
inline Findings diagnose_lost_cores(const Report& now, const Report& before) {
  for (const Series& probe : now.series) {
    const std::map<std::string, double> earlier = count_surveyed_cores(before, probe);
    if (earlier.empty()) continue;
    double min_cores = earlier.begin()->second;
    for (const auto& host : earlier) min_cores = std::min(min_cores, host.second);
    std::vector<Setting> smaller;
    Setting majority;
    for (const auto& [host, cores] : count_surveyed_cores(now, probe)) {
      const double baseline_count = earlier.contains(host) ? earlier.at(host) : min_cores;
      if (!(cores > 0 && cores < baseline_count)) continue;
      if (smaller.empty()) majority = {"", text::exact(baseline_count), baseline_count};
      smaller.push_back({host, text::exact(cores), cores});
    }
    if (smaller.empty()) continue;
    Finding finding = make_host_differs_finding("the number of cores surveyed", smaller, majority,
                                                "in the baseline");
    finding.cause = "Cores have gone offline, or this survey was launched with fewer.";
    finding.advice =
        "Launch both surveys the same way. If they were, look for offline CPUs with lscpu.";
    return {finding};
  }
  return {};
}

PINTICK_INLINE Findings compare_with_baseline(const Report& now, const Report& before,
                                              std::size_t machines) {
  std::vector<Drift> drifts = compute_link_drifts(now, before, machines);
  Findings found = diagnose_lost_cores(now, before);
  for (const Series& series : now.series) {
    if (series.x != "host") continue;
    const std::size_t known = drifts.size();
    for (const Series& earlier : before.series) {
      if (!is_same_probe(earlier, series) || drifts.size() > known ||
          earlier.tags.slot != series.tags.slot) {
        continue;
      }
      for (const Drift& drift : compute_host_drifts(series, earlier, machines))
        drifts.push_back(drift);
    }
    if (drifts.size() > known) continue;
    found.push_back(catalogue::NotCompared::note(
        "The baseline has no " + series.name + " on " + series.tags.slot + " with as many cores.",
        "Launch both surveys with the same ranks and threads a host."));
  }

  std::vector<std::string> unchanged;
  for (const Drift& drift : drifts) {
    if (!base_detail::is_positive(drift.before) || !base_detail::is_positive(drift.now)) continue;
    const std::string values_text = text::quantity(drift.now, drift.unit) + ", against " +
                                    text::quantity(drift.before, drift.unit);
    const bool is_warning = drift.slowdown() >= drift.warning_factor;
    if (!drift.is_slower()) {
      unchanged.push_back(drift.what + " is " + values_text);
      continue;
    }
    found.push_back(catalogue::Slower::warning_if(
        is_warning,
        drift.what + " is " + values_text + " in the baseline" +
            text::format(": %.2fx as slow.", drift.slowdown()),
        is_warning
            ? "Look for what has changed: firmware, kernel, power limits, the MPI or its settings."
            : "Survey again later. A change that stays is real.",
        is_warning ? "" : "The machine may drift this much.", drift.hosts));
  }
  if (!unchanged.empty()) {
    found.push_back(catalogue::KeepsUp::note(
        "No slower than the baseline: " + text::join(unchanged, "; ") + '.'));
  }
  if (before.about.healthy == false) {
    found.push_back(catalogue::NotChecked::note(
        "The baseline may be too slow to show a loss, since its own verdict was: " +
            before.about.verdict,
        "Save a new baseline while the hosts are healthy."));
  }
  return found;
}

PINTICK_INLINE void save_majority_settings(const Settings& settings, std::size_t hosts,
                                           records_detail::About& about) {
  constexpr std::size_t max_setting_count = 64;  // A host of containers has hundreds of ports.
  std::size_t saved = 0;
  for (const auto& [name, values] : settings) {
    const std::vector<Setting> majority = group_equivalent_settings(values).front();
    if (2 * majority.size() <= hosts || ++saved > max_setting_count) continue;
    about.set(
        "usual " + name,
        majority[0].text + (majority[0].amount < 0 ? "" : '=' + text::exact(majority[0].amount)));
  }
}

// Counts the ports that can stand in for each other: RDMA's, which are named like "mlx5_0:1", or
// the others. Those of containers and guests are transient.
inline bool is_equivalent_port(const std::string& setting, const std::string& other) {
  const std::string port = "state of port ";
  for (const char* virtual_prefix : {"veth", "vnet", "tap"}) {
    if (setting.starts_with(port + virtual_prefix)) return false;
  }
  return setting.starts_with(port) &&
         (setting.find(':') == std::string::npos) == (other.find(':') == std::string::npos);
}

// The ports that were active in the baseline, and that most hosts no longer have at all.
inline Findings diagnose_missing_ports(const Settings& settings, const Tags& baseline) {
  std::vector<std::string> were_active;
  for (const auto& tag : baseline) {
    if (tag.name.starts_with("usual ") && tag.value.ends_with("=1"))
      were_active.push_back(tag.name.substr(tag.name.find(' ') + 1));
  }
  Findings found;
  for (const std::string& port : were_active) {
    if (!is_equivalent_port(port, port)) continue;
    std::map<std::string, double> active;
    std::set<std::string> hosts_with_port;
    for (const auto& [name, values] : settings) {
      for (const Setting& value : values) {
        active[value.host] += is_equivalent_port(name, port) ? value.amount : 0;
        if (name == port) hosts_with_port.insert(value.host);
      }
    }
    if (2 * hosts_with_port.size() >= active.size()) continue;
    double baseline_count = 0;
    for (const std::string& other : were_active)
      baseline_count += is_equivalent_port(other, port) ? 1 : 0;
    std::vector<Setting> without;
    bool fewer = false;
    for (const auto& [host, count] : active) {
      if (hosts_with_port.contains(host)) continue;
      without.push_back({host, "missing", 0});
      fewer = fewer || count < baseline_count;
    }
    found.push_back(make_host_differs_finding(port, without, {"", "active", 1}, "in the baseline"));
    found.back().cause = fewer ? "The adapter has failed, or its driver did not load."
                               : "As many ports are active, so it may only have another name.";
    if (!fewer) found.back().severity = Severity::note;
  }
  return found;
}

PINTICK_INLINE Findings diagnose_changed_settings(const Settings& settings, const Tags& baseline) {
  Findings found = diagnose_missing_ports(settings, baseline);
  for (const auto& [name, values] : settings) {
    if (!baseline.has("usual " + name)) continue;
    const std::vector<std::string> saved = text::split(baseline.get("usual " + name), '=');
    const Setting before{"", saved[0],
                         saved.size() > 1 ? base_detail::parse_leading_double(saved[1]) : -1};
    const auto groups = group_equivalent_settings(values);
    for (const std::vector<Setting>& group : groups) {
      if (group.size() == groups[0].size() && !is_equivalent(group[0], before))
        found.push_back(make_host_differs_finding(name, group, before, "in the baseline"));
    }
  }
  return found;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
