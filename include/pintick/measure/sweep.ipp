#pragma once

#include "pintick/base/error.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/communication.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/measure/sweep.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/series.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE std::vector<std::size_t> doublings(std::size_t first, std::size_t last) {
  if (first == 0 || last < first) throw Error("doublings needs 0 < first <= last");
  std::vector<std::size_t> values = {first};
  while (values.back() <= last / 2) values.push_back(2 * values.back());
  return values;
}

}  // namespace pintick

namespace pintick::measure_detail {

// The findings of a result, of which those that hold for its point alone name it.
inline Findings point_findings(const Result& result, const std::string& x_name, double x) {
  using namespace catalogue;
  Findings findings = result.findings;
  for (Finding& finding : findings) {
    for (const char* id :
         {OutOfTime::id, CoarseClock::id, OptimisedAway::id, LateRank::id, LastArrival::id}) {
      if (finding.id == id) finding.message += " That is at " + x_name + ' ' + text::exact(x) + '.';
    }
  }
  return findings;
}

// A sweep over sizes that no other rank took part in most likely sent no messages.
inline void describe_operation(Series& series, const Result& result, bool first_point) {
  Description& description = series.description;
  const bool alone = series.x == "bytes" && result.root && result.ranks.size() == 1 &&
                     (first_point || description.operation == Operation::local);
  description.operation = alone ? Operation::local : Operation::unknown;
  description.operation_guessed_from = alone ? records_detail::single_process_guess_source : "";
}

PINTICK_INLINE void add_point(Report& report, const std::string& name, const std::string& x_name,
                              double x, const Result& result) {
  if (report.series.empty()) report.series.push_back(series_for(name, x_name, result.work));
  Series& series = report.series.front();
  Point point = series.unit == "s" ? result.time_point(x) : result.rate_point(x);
  if (series.unit == "s" && result.work.amount > 0) {
    point.metrics.set(result.work.unit + "_per_second", result.rate());
  }
  if (result.time.samples > 0) series.points.push_back(point);
  report.placement = result.placement;
  report.root = result.root;
  series.description.tool = "pintick";
  describe_operation(series, result, report.measurements.empty());
  report.add_new(point_findings(result, x_name, x));
  report.measurements.push_back(result);
  report.measurements.back().metrics.set(x_name, x);
}

}  // namespace pintick::measure_detail
PINTICK_DETAIL_END_UNTIMED
