#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "import/describe.hpp"
#include "import/limits.hpp"
#include "import/tables/table.hpp"
#include "import/tool.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/series.hpp"
#include "support/strings.hpp"

// Turns a table into series in SI units.
namespace pintick::tools::read {

// What to multiply a tool's rates by, where its "M" is 2^20 and its header does not say so.
inline double get_megabyte_correction(const Table& table, std::size_t rate) {
  constexpr double binary = 1.048576;
  const Tool tool = table.block.context.tool;
  const Row& last = table.block.rows.back();
  const Unit unit = last.cells[rate].unit ? last.cells[rate].unit : table.columns[rate].unit;
  const bool mega = unit.scale == 1e6 || unit.scale == 1e6 / 8;
  if (tool == Tool::perftest) return unit.scale == 1e6 ? binary : 1;
  if (tool == Tool::netpipe) return mega && !table.block.context.decimal_megabits ? binary : 1;
  if (tool != Tool::imb || !mega || !table.axis) return 1;

  // IMB's rate is 1, 2 or 4 messages over the longest time, so the two together tell.
  double digits = 1;
  double correction = table.block.context.binary_megabytes ? binary : 1;
  for (std::size_t time = 0; time < table.columns.size(); ++time) {
    if (!is_one_of(table.columns[time].label, {"t", "t max"})) continue;
    for (const Row& row : table.block.rows) {
      const double microseconds = table.figure(row, time);
      const double megabytes = table.figure(row, rate);
      if (!(std::min(microseconds, megabytes) > digits)) continue;
      const double doublings = std::log2(table.value(row, *table.axis) / microseconds / megabytes);
      const double excess = std::exp2(doublings - std::round(doublings));
      if (!(std::fabs(excess - 1) < 0.015 || std::fabs(excess - binary) < 0.015)) continue;
      digits = std::min(microseconds, megabytes);
      correction = excess > 1.024 ? binary : 1;
    }
  }
  return correction;
}

inline std::string make_series_name(const Table& table, std::size_t column, Kind kind) {
  const std::string& label = table.columns[column].label;
  const Context& context = table.block.context;
  std::size_t alike = 0;
  for (const std::size_t other : table.measures) {
    alike += table.columns[other].unit.kind == table.columns[column].unit.kind ? 1 : 0;
  }
  const bool sized = table.axis && table.columns[*table.axis].unit.kind == Kind::bytes;
  const std::string generic = kind == Kind::rate    ? "bandwidth"
                              : kind == Kind::flops ? "rate"
                              : sized               ? "latency"
                                                    : "time";
  const std::string base = !context.benchmark.empty()                 ? context.benchmark
                           : context.tool == Tool::netpipe            ? "netpipe"
                           : context.tool == Tool::imb && !table.axis ? "barrier"
                                                                      : generic;
  if (alike == 1 || contains_any(label, {"typical", "pure"})) return base;
  const std::string own = label.empty() ? "column " + std::to_string(column + 1) : label;
  return context.benchmark.empty() || own == base ? own : base + ' ' + own;
}

inline void apply_context(const Context& context, Series& series) {
  records_detail::SeriesTags& tags = series.tags;
  if (context.tool != Tool::unknown) records_detail::set_tool(series, name(context.tool));
  const int ranks = context.ranks > 0 ? context.ranks : context.launch.ranks;
  if (ranks > 0) tags.ranks = ranks;
  if (context.pairs > 0) tags.pairs = context.pairs;
  const std::string mode = text::trim(context.mode + ' ' + context.buffer_places);
  if (!mode.empty()) tags.mode = mode;
  if (context.gpu_buffers) tags.memory = records_detail::BufferMemory::gpu;
  if (context.over_sockets && context.hosts != 1)
    tags.transport = records_detail::TransportKind::tcp;
  if (context.hosts > 0) {
    tags.hosts = context.hosts;
    records_detail::set_path(series, context.hosts == 1 ? MessagePath::intra : MessagePath::inter);
  } else if (context.launch.path != MessagePath::unknown) {
    records_detail::set_path(series, context.launch.path, "its command line");
    if (context.tool == Tool::imb && context.launch.one_rank_per_host && context.ranks > 2)
      tags.hosts = ranks;
  }
}

// Columns of names or counts that tell apart rows with the same x, as in a long-format CSV.
inline std::vector<std::size_t> find_key_columns(const Table& table) {
  std::vector<std::size_t> keys;
  if (!table.axis) return keys;
  std::set<double> seen;
  for (const Row& row : table.block.rows) seen.insert(table.value(row, *table.axis));
  const bool repeats = seen.size() < table.block.rows.size();
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    const bool count = column.role == Role::axis && i != *table.axis;
    const bool names = column.role == Role::measure && !column.unit &&
                       std::count(table.measures.begin(), table.measures.end(), i) == 0 &&
                       !table.block.rows[0].cells[i].numeric &&
                       !is_one_of(column.label, {"note", "notes", "comment", "comments"});
    if (count || (repeats && (names || column.label == "group"))) keys.push_back(i);
  }
  return keys;
}

inline Series start_series(const Table& table, const Row& row, std::size_t column,
                           const std::vector<std::size_t>& keys) {
  const Kind kind = table.kind(row, column);
  Series series{make_series_name(table, column, kind), "run", get_si_name(kind)};
  apply_context(table.block.context, series);
  if (table.block.context.tool == Tool::nccl && kind == Kind::rate)
    series.tags.set("rate", "bus bandwidth");
  if (table.axis_guessed || table.unit_guessed)
    series.tags.assumed =
        table.axis_guessed ? records_detail::Assumption::axis : records_detail::Assumption::unit;
  if (table.axis) {
    const Column& axis = table.columns[*table.axis];
    series.x = axis.unit ? get_si_name(axis.unit.kind) : axis.label.empty() ? "x" : axis.label;
  } else if (series.tags.ranks.has_value()) {
    series.x = "ranks";
  }
  for (const std::size_t key : keys) {
    const Column& named = table.columns[key];
    if (named.role == Role::axis && row.cells[key].numeric) {
      series.tags.set(get_si_name(named.unit.kind), text::exact(table.value(row, key)));
    } else if (named.label == "group") {
      series.tags.set("group", row.cells[key].text);
    } else {
      series.name = row.cells[key].text + ' ' + series.name;
    }
  }
  guess_from_heading(series, table.columns[column].label);
  return series;
}

// Scaling turns 1.25 us into 1.2499999999999999e-06 s.
inline double remove_rounding_error(double value) {
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.14g", value);
  return std::strtod(digits, nullptr);
}

// A non-blocking collective's overlap stands beside its pure time, as it does in our own results.
inline void add_overlap(const Table& table, const Row& row, Point& point) {
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].label != "overlap %" || !row.cells[i].numeric) continue;
    // "17.39" cut to "1" has lost the decimals that a benchmark always prints.
    const bool cut = table.block.context.tool != Tool::unknown &&
                     &row == &table.block.rows.back() && count_decimals(row.cells[i].text) == 0;
    const double percent = table.figure(row, i);
    if (!cut && percent >= 0 && percent <= 100) {
      point.metrics.edit().overlap_share = remove_rounding_error(percent / 100);
    }
  }
}

inline Point make_point(const Table& table, const Row& row, std::size_t column, double correction) {
  const Context& context = table.block.context;
  const double x = table.axis          ? table.value(row, *table.axis)
                   : context.ranks > 0 ? context.ranks
                                       : context.launch.ranks;
  const double value = remove_rounding_error(table.value(row, column) * correction);
  Point point{x, value, value, value};
  point.interval = IntervalKind::none;
  const std::string& label = table.columns[column].label;
  if (label.contains("pure")) add_overlap(table, row, point);
  // The spread over ranks or repetitions is no interval of the mean, so it stands beside it.
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& other = table.columns[i];
    if (other.role != Role::statistic || i == column || other.unit.kind != Kind::time ||
        table.kind(row, column) != Kind::time || !row.cells[i].numeric) {
      continue;
    }
    // OSU's "Min Comm." and "Max Comm." are of the pure time.
    if (label == "overall" && other.label.contains("comm")) continue;
    for (const std::string statistic : {"min", "max", "p50", "p90", "p99", "in_place"}) {
      if (other.label.contains(statistic)) {
        point.metrics.set(statistic + "_seconds", remove_rounding_error(table.value(row, i)));
      }
    }
  }
  return point;
}

inline void add_series(const Table& table, std::vector<Series>& all) {
  const auto keys = find_key_columns(table);
  const std::size_t first = all.size();
  for (const std::size_t column : table.measures) {
    const bool rate = table.columns[column].unit.kind == Kind::rate;
    const double correction = rate ? get_megabyte_correction(table, column) : 1;
    // The n-th row with one key and one x belongs to the n-th run.
    std::map<std::pair<std::string, double>, std::size_t> occurrences;
    std::map<std::pair<std::string, std::size_t>, std::size_t> index;
    for (const Row& row : table.block.rows) {
      const Point point = make_point(table, row, column, correction);
      if (std::isnan(point.value) || std::isnan(point.x)) continue;
      std::string key = get_si_name(table.kind(row, column));
      for (const std::size_t i : keys) key += '\n' + row.cells[i].text;
      const std::size_t run = occurrences[{key, point.x}]++;
      // NetPIPE 5 rounds neighbouring sizes to one.
      if (run > 0 && table.block.context.tool == Tool::netpipe) continue;
      const auto [entry, added] = index.try_emplace({key, run}, all.size());
      if (added) check_limit(all.size() + 1, max_series, "series");
      if (added) all.push_back(start_series(table, row, column, keys));
      all[entry->second].points.push_back(point);
    }
  }
  for (std::size_t i = first; i < all.size(); ++i) {
    std::sort(all[i].points.begin(), all[i].points.end(),
              [](const Point& a, const Point& b) { return a.x < b.x; });
  }
}

}  // namespace pintick::tools::read
