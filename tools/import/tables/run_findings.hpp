#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/tables/table.hpp"
#include "import/tool.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/catalogue/reading.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/records/series.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

// Findings about the run and its text, as opposed to the shape of its curve.
namespace pintick::tools::read {

inline std::string describe_table(const Block& block) {
  return tools::format(
      "{} at line {}",
      block.context.benchmark.empty() ? "The table" : "The " + block.context.benchmark + " table",
      block.line);
}

inline std::string format_quote(const QuotedLine& quoted) {
  return tools::format("line {} says {}", quoted.line,
                       text::quoted(text::join(split_tokens(quoted.text), " ")));
}

inline Finding make_incomplete_finding(Severity severity, const std::string& message,
                                       const std::string& advice, std::optional<double> at = {}) {
  Finding finding =
      catalogue::IncompleteRun::warning_if(severity == Severity::warning, message, advice);
  finding.at = at;
  return finding;
}

inline Findings diagnose_validation(const Table& table) {
  Finding finding = catalogue::ValidationFailed::error(
      "",
      "Trust no result from this MPI build until it is explained. Repeat with another"
      " datatype, transport and MPI build to see which one it follows.",
      "Data was damaged on the way, a reduction is wrong, or the check overflowed its"
      " datatype.");
  for (const Row& row : table.block.rows) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const Cell& cell = row.cells[i];
      const bool defects = table.columns[i].role == Role::defects && cell.numeric &&
                           parse_grouped_number(cell.text, '.').value_or(0) > 1e-6;
      if (!defects && !(cell.is_verdict() && text::lower(cell.text)[0] == 'f')) continue;
      finding.message =
          tools::format("{} fails validation at line {}", describe_table(table.block), row.line);
      if (table.axis) finding.at = table.value(row, *table.axis);
      finding.message += finding.at ? ", for " + text::bytes(*finding.at) + '.' : ".";
      return {finding};
    }
  }
  if (!table.block.invalid) return {};
  finding.message = tools::format("{} fails validation: {}.", describe_table(table.block),
                                  format_quote(*table.block.invalid));
  return {finding};
}

// A block may have no rows: the run then failed or hung before its first size.
inline Findings diagnose_failure(const Block& block, const Series* series) {
  const bool sized = series && series->x == "bytes";
  const std::string extent = !series ? " has no rows"
                             : sized ? " ends at " + text::bytes(series->points.back().x)
                                     : " is followed by an error";
  if (!block.skipped.empty() && !block.fatal) {
    const double size = std::strtod(block.skipped[0].text.c_str(), nullptr);
    // IMB caps its own buffers, but runs out of time only where a size is very slow.
    const bool too_slow = text::lower(block.skipped[0].text).contains("time-out");
    return {make_incomplete_finding(
        too_slow ? Severity::warning : Severity::note,
        tools::format("{} skips {} from {}: {}.", describe_table(block),
                      text::count(block.skipped.size(), "size"), text::bytes(size),
                      format_quote(block.skipped[0])),
        "Raise the limit that the line names, or leave those sizes out.", size)};
  }
  // After a failed validation, the benchmark stops itself.
  if (block.invalid) return {};
  if (block.fatal || (!series && block.last_error)) {
    return {make_incomplete_finding(
        Severity::warning,
        tools::format("{}{}: {}.", describe_table(block), extent,
                      format_quote(block.fatal ? *block.fatal : *block.last_error)),
        "Fix that error and run again before you rely on the figures.",
        sized ? std::optional(series->points.back().x) : std::nullopt)};
  }
  if (series) return {};
  return {make_incomplete_finding(
      Severity::note, describe_table(block) + extent + '.',
      "Unless the text was trimmed, the run hung or failed: check its log.")};
}

// The size at which the tool's sweep ends unless it is told otherwise, or 0.
inline double get_default_last_size(const Context& context, const Series& series) {
  if (context.tool == Tool::imb) return context.largest_size;
  if (context.launch.sizes_chosen || series.points.front().x > 4) return 0;
  if (context.tool == Tool::perftest) return series.points.size() > 1 ? 0x1p23 : 0;
  if (context.tool != Tool::osu) return 0;
  return series.name.contains("bandwidth") || is_one_of(series.name, {"latency", "multipair"})
             ? 0x1p22
             : 0x1p20;
}

// The first size that is missing from a sweep which otherwise doubles.
inline std::optional<double> find_missing_size(const Series& series) {
  std::size_t doublings = 0;
  std::optional<double> missing;
  for (std::size_t i = 1; i < series.points.size(); ++i) {
    const double before = series.points[i - 1].x;
    if (series.points[i].x == 2 * before) ++doublings;
    if (!missing && before > 0 && series.points[i].x >= 4 * before) missing = 2 * before;
  }
  return doublings >= 4 && 2 * doublings > series.points.size() ? missing : std::nullopt;
}

// Postings get trimmed, so without an error line these are notes.
inline Findings diagnose_gaps(const Table& table, const Series& series) {
  const Block& block = table.block;
  const std::string name = describe_table(block);
  const bool swept = series.x == "bytes" && block.context.tool != Tool::unknown;
  const double last = series.points.back().x;
  Findings found;
  if (table.truncated_row) {
    found.push_back(make_incomplete_finding(
        Severity::note,
        tools::format("{} ends with a row that is cut short, at line {}. It was left out.", name,
                      table.truncated_row->line),
        "Paste the whole output, or check that the run ended normally."));
  } else if (swept && 2 * last <= get_default_last_size(block.context, series)) {
    found.push_back(make_incomplete_finding(
        block.last_error ? Severity::warning : Severity::note,
        tools::format("{} stops at {}, short of {}{}.", name, text::bytes(last),
                      text::bytes(get_default_last_size(block.context, series)),
                      block.last_error ? ": " + format_quote(*block.last_error) : ""),
        "A hung run can look complete: unless you chose the sizes, check that it ended.", last));
  }
  if (!block.unread.empty()) {
    found.push_back(make_incomplete_finding(
        Severity::note,
        tools::format("{} has {} that could not be read: {}.", name,
                      text::count(block.unread.size(), "row"), format_quote(block.unread[0])),
        "Correct it, or send logs and results to separate files."));
  } else if (const auto missing = swept ? find_missing_size(series) : std::nullopt) {
    found.push_back(make_incomplete_finding(
        Severity::note, tools::format("{} has no row for {}.", name, text::bytes(*missing)),
        "Paste the whole output.", missing));
  }
  return found;
}

// nccl-tests times each size twice. In place there is less to copy, so it should not take longer.
inline Findings diagnose_in_place(const Block& block, const Series& series) {
  constexpr std::size_t min_neighbours = 3;  // Fewer may have met a passing disturbance.
  const auto ratio = [](const Point& p) {
    return p.metrics->in_place_seconds.value_or(0) / p.value;
  };
  const Point* worst = nullptr;
  std::size_t sizes = 0;
  std::size_t neighbours = 0;
  bool lasts = false;
  for (const Point& point : series.points) {
    const bool slow = ratio(point) >= catalogue::SizeInversion::slower_factor;
    neighbours = slow ? neighbours + 1 : 0;
    lasts = lasts || neighbours >= min_neighbours;
    sizes += slow ? 1 : 0;
    if (slow && (!worst || ratio(point) > ratio(*worst))) worst = &point;
  }
  if (!worst) return {};
  Finding finding = catalogue::Slower::warning_if(
      lasts,
      tools::format("{} is far slower in place at {}: {} against {} at {}.", describe_table(block),
                    text::count(sizes, "size"),
                    text::seconds(worst->metrics->in_place_seconds.value_or(0)),
                    text::seconds(worst->value), text::bytes(worst->x)),
      "Repeat the run. If it stays, see NCCL's choices with NCCL_DEBUG=INFO, and try another "
      "version.");
  finding.at = worst->x;
  return {finding};
}

inline Findings diagnose_table(const Table& table, const Series* series) {
  Findings found = diagnose_validation(table);
  Findings more = diagnose_failure(table.block, series);
  if (found.empty() && more.empty() && series) more = diagnose_gaps(table, *series);
  found.insert(found.end(), more.begin(), more.end());
  if (!table.summary_rows.empty()) {
    found.push_back(catalogue::NotShown::note(
        tools::format("{} has {}, left out: {}.", describe_table(table.block),
                      text::count(table.summary_rows.size(), "summary row"),
                      format_quote(table.summary_rows[0])),
        "If that is a measurement, give it another name."));
  }
  if (series && table.block.context.tool == Tool::nccl) {
    for (const Finding& finding : diagnose_in_place(table.block, *series)) found.push_back(finding);
  }
  if (!table.assumptions.empty()) {
    found.push_back(catalogue::AssumedUnit::note(
        "A table does not give all its units. This report takes " +
            text::join(table.assumptions, ", and ") + '.',
        "If that is wrong, put the unit in the heading, or give --unit."));
  }
  return found;
}

}  // namespace pintick::tools::read
