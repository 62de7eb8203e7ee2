#pragma once

#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "study/messages.hpp"
#include "support/format.hpp"

namespace pintick::tools::compare {

// Speed-up and efficiency of a user's loop that two runs timed on different numbers of ranks.
inline Findings diagnose_measurement_scaling(const Report& a, const Report& b) {
  if (a.measurements.size() != 1 || b.measurements.size() != 1) return {};
  const Result* few = &a.measurements.front();
  const Result* many = &b.measurements.front();
  if (few->metrics.ranks.has_value())
    return {};  // A point of a sweep, which its curve has covered.
  if (few->ranks.size() > many->ranks.size()) std::swap(few, many);
  if (few->name != many->name || few->ranks.empty() || few->ranks.size() == many->ranks.size() ||
      !(few->time.median > 0 && many->time.median > 0)) {
    return {};
  }
  // By rate where work is counted, which also serves a problem that grows with the ranks.
  const bool rates =
      few->work.amount > 0 && many->work.amount > 0 && few->work.unit == many->work.unit;
  const auto figure = [&](const Result& result) {
    return (rates ? text::quantity(result.rate(), result.work.unit + "/s")
                  : text::seconds(result.time.median)) +
           " on " + text::count(result.ranks.size(), "rank");
  };
  const double speedup = rates ? many->rate() / few->rate() : few->time.median / many->time.median;
  const double factor =
      static_cast<double>(many->ranks.size()) / static_cast<double>(few->ranks.size());
  return {catalogue::WholeRun::note(
      tools::format("{} went from {} to {}: {}{}", few->name, figure(*few), figure(*many),
                    format_scaling(speedup, factor),
                    rates ? ", if the work given is that of all ranks together."
                          : ", if both solved the same problem."))};
}

}  // namespace pintick::tools::compare
