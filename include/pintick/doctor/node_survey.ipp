#pragma once

#include <map>

#include "pintick/base/text.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/doctor/node_survey.hpp"
#include "pintick/doctor/passes.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/rules/cluster/slow_host.hpp"
#include "pintick/rules/cluster/slow_slot.hpp"
#include "pintick/stats/summary.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE Description describe_node_series(BoundBy bound_by, const std::string& benchmark) {
  return {Operation::local,   bound_by,  MessagePath::unknown,
          BufferUse::unknown, "pintick", benchmark};
}

PINTICK_INLINE Point make_median_point(double x, const Summary& rates, const std::string& label) {
  Point point{x, rates.median, rates.median, rates.median, label};
  point.samples = rates.samples;
  point.interval = IntervalKind::none;
  return point;
}

PINTICK_INLINE void NodeSurvey::run(double seconds, Report& report) {
  if (probes_.empty()) return;
  const double each =
      seconds / (first_passes + further_passes) / job_.turns / static_cast<double>(probes_.size());
  Passes passes(job_, *job_.all, probes_.size(), Interleaving::as_wanted,
                [&](std::size_t probe) { measure(probe, each); });
  bool finished = passes.take(first_passes);
  // Among many hosts the few percent that count show only over all passes.
  const bool has_many_hosts =
      static_cast<std::size_t>(job_.hosts) >= catalogue::SlowHost::large_survey_hosts;
  if (finished && (has_many_hosts || job_.all->broadcast(!findings().empty()))) {
    finished = passes.take(further_passes);
  }
  // A suspect that was not measured again is not named.
  if (finished) report.add(findings());
  for (std::size_t probe = 0; probe < probes_.size(); ++probe) add_series(probe, report);
}

PINTICK_INLINE Findings NodeSurvey::findings() const {
  Findings found = rules_detail::diagnose_slow_hosts(surveys_);
  for (const Finding& finding : rules_detail::diagnose_slow_slots(surveys_))
    found.push_back(finding);
  return found;
}

PINTICK_INLINE void NodeSurvey::measure(std::size_t probe, double seconds) {
  std::vector<SlotRate> local;
  job_.run_on_each_host([&] { local = probes_[probe].measure(seconds); });
  if (job_.should_stop()) return;
  const auto of_host = sum_by_slot(job_.host->concatenate(local));
  if (job_.is_leader()) record(job_.leaders->gather(of_host), surveys_[probe]);
}

PINTICK_INLINE std::vector<SlotRate> NodeSurvey::sum_by_slot(const std::vector<SlotRate>& parts) {
  std::map<std::string, SlotRate> slots;
  for (const SlotRate& part : parts) {
    const auto [entry, is_new] = slots.try_emplace(part.slot, part);
    if (is_new) continue;
    entry->second.rate += part.rate;
    entry->second.cores += part.cores;
  }
  std::vector<SlotRate> totals;
  for (const auto& entry : slots) totals.push_back(entry.second);
  return totals;
}

PINTICK_INLINE void NodeSurvey::record(const std::vector<std::vector<SlotRate>>& hosts,
                                       rules_detail::KernelSurvey& survey) const {
  std::size_t next = 0;
  for (std::size_t host = 0; host < hosts.size(); ++host) {
    int busy = 0;
    for (const SlotRate& slot : hosts[host]) busy += slot.cores;
    for (const SlotRate& slot : hosts[host]) {
      // Clock speed and memory share both depend on how many cores are busy.
      const std::string kind = text::format("%s/%d/%d", slot.kind.c_str(), slot.cores, busy);
      if (next == survey.slots.size())
        survey.slots.push_back({job_.host_names[host], slot.slot, kind, {}, slot.cores});
      survey.slots[next++].rates.push_back(slot.rate);
    }
  }
}

PINTICK_INLINE void NodeSurvey::add_series(std::size_t probe, Report& report) const {
  const rules_detail::KernelSurvey& survey = surveys_[probe];
  std::map<std::string, Series> of_slot;
  for (const rules_detail::SlotRecord& record : survey.slots) {
    Series empty{survey.kernel, "host", survey.unit, {}, {{"slot", record.slot}}};
    empty.description = describe_node_series(probes_[probe].bound_by, survey.kernel);
    auto& points = of_slot.try_emplace(record.slot, empty).first->second.points;
    const Summary passes = summarise(record.rates);
    Point point = make_median_point(static_cast<double>(points.size()), passes, record.host);
    point.metrics.edit().spread_share = (passes.max - passes.min) / passes.median;
    point.metrics.edit().cores = record.cores;
    points.push_back(point);
  }
  for (const auto& entry : of_slot) report.series.push_back(entry.second);
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
