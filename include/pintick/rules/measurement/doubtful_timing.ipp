#pragma once

#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/measurement/affected_ranks.hpp"
#include "pintick/rules/measurement/doubtful_timing.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Findings diagnose_timing_validity(const Result& result) {
  Findings findings;
  const Summary& time = result.time;
  const AffectedRanks backwards{result.ranks,
                                [](const RankResult& rank) { return -rank.time.min; }};
  const double span = time.median * static_cast<double>(result.batch);
  if (backwards.worst) {
    findings.push_back(catalogue::ClockBackwards::error(
        backwards.who + " measured a negative time, " + text::seconds(backwards.worst->time.min) +
            " per call." + backwards.others,
        "Use MonotonicClock, or pin the thread.", "The clock was set, or differs between CPUs.",
        backwards.hosts));
  } else if (time.samples > 0 &&
             span <= catalogue::CoarseClock::clock_steps * result.clock.resolution) {
    findings.push_back(catalogue::CoarseClock::warning_if(
        span <= 0,
        "A sample lasts " + text::seconds(span) + ", and the clock moves in steps of " +
            text::seconds(result.clock.resolution) + '.',
        "Do more work in each sample, or use a finer clock."));
  } else if (result.batch > 1 && time.samples > 0 &&
             time.median < catalogue::OptimisedAway::call_seconds) {
    findings.push_back(catalogue::OptimisedAway::note(
        "A call takes " + text::seconds(time.median) + ", about as long as an empty loop.",
        "Pass the body's inputs and result to pintick::keep.", "The compiler removed the work."));
  }
  if (!result.clock.note.empty()) {
    findings.push_back(catalogue::ClockFallback::note(
        result.clock.note, "The times are valid. The kernel's log says why it chose that source."));
  }
  const AffectedRanks unoptimised{
      result.ranks, [](const RankResult& rank) { return rank.evidence.optimised ? 0.0 : 1.0; }};
  if (unoptimised.worst) {
    findings.push_back(catalogue::Unoptimised::note(
        "The measured code was compiled without optimisation.",
        "Compile with -O2, unless the work is all inside an optimised library."));
  }
  return findings;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
