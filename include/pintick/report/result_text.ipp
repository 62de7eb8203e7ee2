#pragma once

#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/series.hpp"
#include "pintick/report/result_text.hpp"
#include "pintick/report/series_table.hpp"
#include "pintick/stats/interval_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

inline std::string format_rank_spread(const Result& result) {
  if (result.ranks.size() < 2) return "";
  const RankResult* fastest = &result.ranks.front();
  const RankResult* slowest = fastest;
  for (const RankResult& rank : result.ranks) {
    if (rank.time.median < fastest->time.median) fastest = &rank;
    if (rank.time.median > slowest->time.median) slowest = &rank;
  }
  const auto describe = [](const RankResult& rank) {
    return text::seconds(rank.time.median) + " (rank " + std::to_string(rank.rank) + " on " +
           rank.host + ')';
  };
  return text::wrap("  " + text::count(result.ranks.size(), "rank") + " on " +
                        text::count(result.hosts.size(), "host") + ": from " + describe(*fastest) +
                        " to " + describe(*slowest),
                    "    ");
}

PINTICK_INLINE std::string format_result(const Result& result) {
  const Summary& time = result.time;
  std::string out = text::printable(result.name) + ": ";
  if (time.samples == 0) return out + "no valid sample\n";
  const auto interval = [&](double low, double high, const std::string& unit) {
    return stats_detail::interval_remark(time, stats_detail::interval_text(low, high, unit)) + '\n';
  };
  out += text::seconds(time.median) + " per call" + interval(time.low, time.high, "s");
  if (result.work.amount > 0) {
    const Point rate = result.rate_point(0);
    const std::string unit = result.work.unit + "/s";
    out += "  " + text::quantity(rate.value, unit) + interval(rate.low, rate.high, unit);
  }
  out += "  mean " + text::seconds(time.mean) + ", min " + text::seconds(time.min) + ", p95 " +
         text::seconds(time.p95) + ", p99 " + text::seconds(time.p99) + ", max " +
         text::seconds(time.max) + '\n';
  out += "  " + text::count(time.samples, "sample") + " of " + text::count(result.batch, "call");
  if (result.voided > 0) out += " (" + std::to_string(result.voided) + " more voided)";
  if (!result.clock.name.empty()) {
    out += ", " + text::printable(result.clock.name) + " clock (step " +
           text::seconds(result.clock.resolution) + ", read " + text::seconds(result.clock.cost) +
           ')';
  }
  out += '\n';
  for (const auto& metric : result.metrics) {
    out += "  " + text::printable(format_metric_heading(metric.name)) + ' ' +
           format_metric(metric.name, metric.value) + '\n';
  }
  return out + format_rank_spread(result);
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
