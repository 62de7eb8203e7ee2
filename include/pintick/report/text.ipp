#pragma once

#include <vector>

#include "pintick/base/table.hpp"
#include "pintick/records/series.hpp"
#include "pintick/report/page_text.hpp"
#include "pintick/report/placement_text.hpp"
#include "pintick/report/profile_text.hpp"
#include "pintick/report/region_table.hpp"
#include "pintick/report/result_text.hpp"
#include "pintick/report/series_table.hpp"
#include "pintick/report/shared_table.hpp"
#include "pintick/report/text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string format_single_result(const Result& result) {
  return format_page({}, {format_result(result)}, result.findings);
}

inline std::string format_report(const Report& report, const TextStyle& style) {
  std::vector<std::string> sections(1, format_regions(report));
  if (report.profile && !report.profile->split.empty())
    sections[0] = format_profile(*report.profile) + (sections[0].empty() ? "" : '\n' + sections[0]);
  for (const std::vector<const Series*>& runs : group_series_by_table(report.series)) {
    if (runs[0]->x != "run" || report.measurements.empty())
      sections.push_back(runs.size() == 1 ? format_series_table(*runs[0])
                                          : format_shared_table(runs));
  }
  // A curve already has a row for each of its measurements.
  if (sections.size() == 1) {
    for (const Result& result : report.measurements) sections.push_back(format_result(result));
  }
  sections.push_back(format_placement(report, style.colour));
  // A profile and tables of curves run to many screens.
  const bool curves =
      !report.series.empty() && report.regions.empty() && report.measurements.empty();
  return format_page(report.about, sections, report.findings, curves || report.profile);
}

PINTICK_INLINE std::string format_plain_text(const Report& report) {
  return format_report(report, {});
}

}  // namespace pintick::report_detail

namespace pintick {

PINTICK_INLINE std::string to_text(const Report& report, const TextStyle& style) {
  return report_detail::format_report(report, style);
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
