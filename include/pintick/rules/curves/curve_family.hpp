#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"

namespace pintick::rules_detail {

// Runs of one benchmark that differ in a count, such as ranks, with one point for each run.
struct CurveFamily {
  std::string key;
  Curve points;
};

// Adds a run's `summary_point` at `count`, its ranks or pairs, if that is known. A count that comes
// again starts a new family, since it belongs to another experiment.
void add_to_family(std::vector<CurveFamily>& families, const Series& series,
                   std::optional<int> count, CurvePoint summary_point);

// The middle one of the times for small sizes, or a barrier's only time. Empty if there is none.
Curve find_small_message_time(const Series& series, const Curve& curve, int index);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/curve_family.ipp"
#endif
