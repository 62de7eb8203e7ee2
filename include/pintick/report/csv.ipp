#pragma once

#include <string_view>
#include <type_traits>

#include "pintick/base/enum_names.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/region.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/series.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/report/csv.hpp"
#include "pintick/report/csv_row.hpp"
#include "pintick/report/profile_rows.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

// The tags, and what the description does not leave unknown.
inline std::string format_csv_details(const Series& series) {
  std::string details;
  const auto add = [&](const std::string& key, const std::string& value) {
    details += (details.empty() ? "" : "; ") + key + '=' + value;
  };
  for (const auto& tag : series.tags) add(tag.name, tag.value);
  const auto add_known = [&](const char* key, const auto& value) {
    using Field = std::decay_t<decltype(value)>;
    if (value == Field{}) return;
    if constexpr (std::is_enum_v<Field>) {
      add(std::string("description.") + key, name(value));
    } else {
      add(std::string("description.") + key, value);
    }
  };
  Description::fields(series.description, add_known);
  return details;
}

inline void append_row(std::string& out, const Region& region) {
  std::string details = "ranks=" + std::to_string(region.ranks);
  const auto add = [&](std::string_view key, double value) {
    details.append("; ").append(key).append("=").append(text::exact(value));
  };
  add("exclusive", region.exclusive.mean);
  add("lost_seconds", region.lost_seconds);
  add("shortest_call", region.shortest_call);
  add("longest_call", region.longest_call);
  if (region.seconds_at_most) add("seconds_at_most", region.seconds_at_most->mean);
  if (region.serialised) add("serialised", 1);
  if (region.waiting) add("waiting", region.waiting->mean);
  if (region.flops > 0) add("flops", region.flops);
  if (region.bytes > 0) add("bytes", region.bytes);
  add("slowest_rank", region.slowest_rank);
  details += "; slowest_host=" + region.slowest_host;
  for (const auto& metric : region.metrics) {
    add(metric.name + "_min", metric.value.min);
    add(metric.name + "_mean", metric.value.mean);
    add(metric.name + "_max", metric.value.max);
  }
  CsvRow{"region",
         text::join(region.path, "/"),
         "",
         "calls",
         static_cast<double>(region.calls),
         "s",
         region.seconds.mean,
         region.seconds.min,
         region.seconds.max,
         details}
      .append_to(out);
}

inline std::string format_series_rows(const Report& report) {
  std::string out;
  for (const Series& series : report.series) {
    const std::string details = format_csv_details(series);
    for (const Point& p : series.points) {
      CsvRow{"point",     series.name, p.label, series.x, p.x,
             series.unit, p.value,     p.low,   p.high,   details}
          .append_to(out);
      // The columns are fixed, so an interval below full_confidence gets an extra row with its
      // level.
      if (p.confidence && *p.confidence < records_detail::full_confidence) {
        CsvRow{"confidence", series.name, p.label, series.x, p.x, "", p.confidence}.append_to(out);
      }
    }
  }
  return out;
}

inline std::string format_link_rows(const Report& report) {
  std::string out;
  for (const Link& link : report.links) {
    CsvRow{"link", link.from, link.to, "", {}, "s", link.latency}.append_to(out);
    CsvRow{"link", link.from, link.to, "", {}, "B/s", link.bandwidth}.append_to(out);
  }
  return out;
}

inline std::string format_csv_table(const Report& report) {
  std::string out =
      "record,name,label,x_name,x,unit,value,low,high,details\n" + format_series_rows(report);
  for (const Region& region : report.regions) append_row(out, region);
  for (const HostUsage& host : report.hosts) {
    CsvRow{"host",
           host.host,
           "peak memory",
           "ranks",
           static_cast<double>(host.ranks),
           "B",
           host.peak_bytes,
           {},
           {},
           "major_faults=" + std::to_string(host.major_faults) +
               "; available_bytes=" + text::exact(host.available_bytes)}
        .append_to(out);
  }
  out += format_profile_rows(report) + format_link_rows(report);
  for (const ThreadPlace& p : report.placement) {
    CsvRow{"thread",
           p.host,
           "thread " + std::to_string(p.thread),
           "rank",
           static_cast<double>(p.rank),
           "",
           {},
           {},
           {},
           "cpus=" + p.cpus.str() + (p.gpu ? "; gpu=" + *p.gpu : "")}
        .append_to(out);
  }
  for (const Finding& f : report.findings) {
    CsvRow{"finding", f.id, name(f.severity), "", f.at, "", {}, {}, {}, f.message + ' ' + f.advice}
        .append_to(out);
  }
  return out;
}

}  // namespace pintick::report_detail

namespace pintick {

PINTICK_INLINE std::string to_csv(const Report& report) {
  return report_detail::format_csv_table(report);
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
