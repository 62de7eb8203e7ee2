#pragma once

#include <string>

#include "pintick/base/text.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/time_ratio.hpp"
#include "pintick/report/comparison_text.hpp"
#include "pintick/stats/interval_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

inline std::string format_verdict(const Comparison& comparison) {
  const Summary& ratio = comparison.ratio;
  const std::string& first = comparison.first.name;
  const std::string& second = comparison.second.name;
  if (ratio.samples == 0) return "No valid sample to compare " + first + " with " + second;
  const auto times = [&](double value, double low, double high) {
    return text::format("%.2fx", value) +
           stats_detail::interval_remark(ratio, text::format("%.2f to %.2f", low, high));
  };
  const std::string forward = times(ratio.median, ratio.low, ratio.high);
  switch (comparison.verdict()) {
    case Verdict::first_faster:
      return first + " is " + forward + " as fast as " + second;
    case Verdict::second_faster:
      return second + " is " + times(1 / ratio.median, 1 / ratio.high, 1 / ratio.low) +
             " as fast as " + first;
    case Verdict::same:
      return first + " and " + second + " take the same time: " + forward;
    default:
      return (ratio.confidence < records_detail::full_confidence ? "Too few samples"
                                                                 : "Too noisy") +
             (" to tell " + first) + " from " + second + ": " + forward;
  }
}

}  // namespace pintick::report_detail

namespace pintick {

PINTICK_INLINE Report to_report(const Comparison& comparison) {
  Report report = to_report(comparison.first);
  report.about.verdict = report_detail::format_verdict(comparison);
  report.series.push_back(to_report(comparison.second).series.front());
  report.measurements.push_back(comparison.second);
  report.add_new(comparison.second.findings);
  return report;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
