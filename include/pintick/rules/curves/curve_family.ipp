#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/enum_names.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/records/description.hpp"
#include "pintick/rules/curves/curve_family.hpp"
#include "pintick/stats/summary.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE void add_to_family(std::vector<CurveFamily>& families, const Series& series,
                                  std::optional<int> count, CurvePoint summary_point) {
  constexpr std::size_t max_search_depth = 64;
  constexpr std::size_t max_family_size = 1024;
  summary_point.x = count.value_or(0);
  summary_point.hosts = series.tags.hosts.value_or(0);
  if (summary_point.x < 1) return;
  const Description& description = series.description;
  const std::string key = records_detail::get_benchmark_name(series) + '\n' +
                          name(description.buffers) + '\n' + series.tags.mode;
  for (std::size_t back = 1; back <= std::min(max_search_depth, families.size()); ++back) {
    CurveFamily& family = families[families.size() - back];
    if (family.key != key) continue;
    const bool is_repeat =
        std::ranges::find(family.points, summary_point.x, &CurvePoint::x) != family.points.end();
    if (is_repeat || family.points.size() >= max_family_size) break;
    return family.points.push_back(summary_point);
  }
  families.push_back({key, {summary_point}});
}

PINTICK_INLINE Curve find_small_message_time(const Series& series, const Curve& curve, int index) {
  if (series.x != "bytes" && series.points.size() == 1 && series.points[0].value > 0) {
    Series single = series;
    single.points[0].x = 1;
    return make_curve(single, index);
  }
  Curve small;
  std::vector<double> times;
  for (const CurvePoint& point : curve) {
    if (series.x != "bytes" || point.x > catalogue::ScalingBreak::small_bytes) break;
    small.push_back(point);
    times.push_back(point.value);
  }
  const double middle = stats_detail::lower_median(times);
  for (const CurvePoint& point : small) {
    if (point.value == middle) return {point};
  }
  return {};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
