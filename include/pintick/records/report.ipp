#pragma once

#include <cstddef>

#include "pintick/records/report.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE void Report::add(const Findings& new_findings) {
  for (std::size_t i = 0, count = new_findings.size(); i < count; ++i)
    findings.push_back(new_findings[i]);
}

PINTICK_INLINE void Report::add_new(const Findings& new_findings) {
  for (const Finding& finding : new_findings) {
    bool is_duplicate = false;
    for (const Finding& existing : findings) {
      is_duplicate =
          is_duplicate || (existing.id == finding.id && existing.severity >= finding.severity);
    }
    if (!is_duplicate) findings.push_back(finding);
  }
}

PINTICK_INLINE Series series_for(const std::string& name, const std::string& x, const Work& work) {
  const bool has_si_rate = work.amount > 0 && (work.unit == "flop" || work.unit == "B");
  return {name, x, has_si_rate ? work.unit + "/s" : "s"};
}

PINTICK_INLINE Report to_report(const Result& result) {
  Report report;
  Series series = series_for(result.name, "run", result.work);
  series.points.push_back(series.unit == "s" ? result.time_point(0) : result.rate_point(0));
  report.series.push_back(series);
  report.measurements.push_back(result);
  report.placement = result.placement;
  report.findings = result.findings;
  report.root = result.root;
  return report;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
