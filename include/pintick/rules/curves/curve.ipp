#pragma once

#include <algorithm>
#include <cmath>

#include "pintick/base/finite.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/description.hpp"
#include "pintick/rules/curves/curve.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Curve normalize_curve(Curve points, bool is_time) {
  std::sort(points.begin(), points.end(), [is_time](const CurvePoint& a, const CurvePoint& b) {
    return a.x != b.x ? a.x < b.x : is_time ? a.value < b.value : a.value > b.value;
  });
  Curve curve;
  for (const CurvePoint& point : points) {
    if (curve.empty() || curve.back().x != point.x) curve.push_back(point);
  }
  return curve;
}

PINTICK_INLINE Curve make_curve(const Series& series, int index) {
  Curve points;
  for (const Point& p : series.points) {
    if (!base_detail::is_positive(p.x) || !base_detail::is_positive(p.value)) continue;
    const bool bounded = base_detail::is_positive(p.low) && !base_detail::is_nan(p.high) &&
                         p.low <= p.value && p.high >= p.value;
    points.push_back({p.x, p.value, bounded ? p.low : p.value, bounded ? p.high : p.value, index,
                      p.metrics->hosts.value_or(0)});
  }
  return normalize_curve(points, series.unit == "s");
}

PINTICK_INLINE bool exceeds(const CurvePoint& big, const CurvePoint& small, double factor) {
  return big.value >= small.value * factor * (1 - 1e-9) &&
         big.low >= small.high * std::sqrt(factor);
}

PINTICK_INLINE bool is_intra_node(const Series& series) {
  return series.description.path == MessagePath::intra;
}

PINTICK_INLINE bool may_be_communication(const Series& series) {
  const Description& description = series.description;
  return description.operation != Operation::local &&
         (description.bound_by == BoundBy::unknown ||
          description.bound_by == BoundBy::communication);
}

PINTICK_INLINE std::string format_curve_name(const Series& series) {
  const records_detail::SeriesTags& tags = series.tags;
  const BufferUse buffers = series.description.buffers;
  std::vector<std::string> details;
  if (tags.ranks) details.push_back(std::to_string(*tags.ranks) + " ranks");
  if (tags.pairs)
    details.push_back(std::to_string(*tags.pairs) + (tags.pairs == 1 ? " pair" : " pairs"));
  if (buffers != BufferUse::unknown) details.push_back(name(buffers) + std::string(" buffers"));
  if (!tags.mode.empty()) details.push_back(tags.mode);
  if (!tags.run.empty()) details.push_back("run " + tags.run);
  if (!tags.file.empty()) details.push_back(tags.file);
  return series.name + (details.empty() ? "" : " (" + text::join(details, ", ") + ')');
}

PINTICK_INLINE std::string format_path_caveat(const Series& series) {
  if (!may_be_communication(series)) return "";
  const Description& description = series.description;
  if (description.path == MessagePath::unknown) {
    return " Nothing says whether the ranks shared a node; the guess is that they did not, and"
           " --path settles it.";
  }
  if (description.path_guessed_from.empty()) return "";
  return std::string(" That this run ") + (is_intra_node(series) ? "stayed within" : "left") +
         " one node is a guess from " + description.path_guessed_from + "; --path settles it.";
}

PINTICK_INLINE std::string format_factor(double ratio) { return text::format("%.1fx", ratio); }

PINTICK_INLINE Finding locate_finding(Finding finding, const CurvePoint& point) {
  finding.at = point.x;
  finding.series = point.series;
  return finding;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
