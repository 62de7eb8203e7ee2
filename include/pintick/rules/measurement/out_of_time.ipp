#pragma once

#include <string>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/measurement/out_of_time.hpp"
#include "pintick/stats/interval_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Finding make_out_of_time_finding(const Result& result, double budget) {
  const Summary& time = result.time;
  const std::string ended =
      "The budget of " + text::seconds(budget) + " ended '" + result.name + "' ";
  if (time.samples == 0) {
    return catalogue::OutOfTime::error(
        ended + "without a valid sample; " + std::to_string(result.voided) + " were voided.",
        "Give each rank a core of its own, or synchronise with a barrier.");
  }
  return catalogue::OutOfTime::note(
      ended + "after " + text::count(time.samples, "sample") +
          stats_detail::interval_remark(time,
                                        stats_detail::interval_text(time.low, time.high, "s")) +
          '.',
      "For a tighter result, allow more time.");
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
