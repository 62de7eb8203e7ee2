#pragma once

#include <algorithm>

#include "pintick/base/units.hpp"
#include "pintick/stats/interval_text.hpp"

namespace pintick::stats_detail {

PINTICK_INLINE std::string confidence_text(double confidence) {
  return text::percent(confidence >= records_detail::full_confidence
                           ? records_detail::full_confidence
                           : std::min(confidence, 0.94));
}

PINTICK_INLINE std::string interval_text(double low, double high, const std::string& unit) {
  return text::quantity(low, unit) + " to " + text::quantity(high, unit);
}

PINTICK_INLINE std::string interval_remark(const Summary& summary, const std::string& range) {
  if (summary.samples < 2) return "";
  return " (" + confidence_text(summary.confidence) + " interval " + range + ')';
}

}  // namespace pintick::stats_detail
