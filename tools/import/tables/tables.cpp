#include <algorithm>
#include <string_view>

#include "import/describe.hpp"
#include "import/import.hpp"
#include "import/limits.hpp"
#include "import/tables/listing.hpp"
#include "import/tables/run_findings.hpp"
#include "import/tables/run_numbers.hpp"
#include "import/tables/scanner.hpp"
#include "import/tables/series.hpp"
#include "import/tables/stream.hpp"
#include "import/tool.hpp"
#include "pintick/base/error.hpp"
#include "pintick/catalogue/reading.hpp"

namespace pintick::tools {
namespace read {
namespace {

// Two lines of bare numbers also turn up in prose and in logs.
bool is_incidental_block(const Block& block) {
  if (block.context.tool == Tool::netpipe || block.rows.empty()) return false;
  if (block.header && !(block.header_is_inherited && block.context.tool != Tool::unknown))
    return false;
  return block.rows.size() < (block.rows[0].cells.back().unit.is_measure() ? 2U : 3U);
}

// IMB prints a barrier's curve as one table for each rank count.
bool join_barrier(std::vector<Series>& all) {
  if (all.size() < 2) return false;
  const Series& next = all.back();
  Series& curve = all[all.size() - 2];
  if (next.x != "ranks" || !next.tags.ranks.has_value() || curve.x != "ranks" ||
      next.name != curve.name || next.points[0].x <= curve.points.back().x) {
    return false;
  }
  curve.points.push_back(next.points[0]);
  curve.tags = {};
  curve.description.path = MessagePath::unknown;
  curve.description.path_guessed_from.clear();
  records_detail::set_tool(curve, next.description.tool);
  all.pop_back();
  return true;
}

void add_block(Block& block, Unit stated, Report& report) {
  if (block.rows.empty() && block.context.tool == Tool::nccl && !block.fatal &&
      !block.unread.empty()) {
    throw make_line_error(
        block.unread[0].line,
        "this row does not have nccl-tests' columns, with times in microseconds; give"
        " the output as it was printed");
  }
  if (block.rows.empty()) {
    // A sentence about sizes and units can pass for a header, but not for one with separators.
    const bool meant = block.context.tool != Tool::unknown || block.fatal ||
                       (block.header && block.header->separator != ' ' && report.series.empty());
    if (meant) report.add(diagnose_failure(block, nullptr));
    return;
  }
  const Table table(block, stated);
  const std::size_t first = report.series.size();
  add_series(table, report.series);
  const bool any = report.series.size() > first;
  Findings findings = diagnose_table(table, any ? &report.series[first] : nullptr);
  if (any && !table.axis) join_barrier(report.series);
  for (Finding& finding : findings) {
    if (any) finding.series = static_cast<int>(std::min(first, report.series.size() - 1));
  }
  report.add(findings);
}

// Returns the introduction of each series.
std::vector<std::string> add_blocks(std::vector<Block> blocks, Unit stated, Report& report) {
  std::vector<std::string> introductions(report.series.size());
  const bool any_tool =
      !report.series.empty() || !report.placement.empty() ||
      std::ranges::any_of(blocks, [](const Block& block) {
        return block.context.tool != Tool::unknown && block.header && !block.rows.empty();
      });
  std::string first_error;
  for (Block& block : blocks) {
    if (is_incidental_block(block)) continue;
    const std::size_t first = report.series.size();
    try {
      add_block(block, stated, report);
    } catch (const Error& error) {
      // Beside a benchmark's output, other figures are most likely not results.
      if (!any_tool || report.series.size() == max_series) throw;
      if (first_error.empty()) first_error = error.what();
      report.series.resize(std::min(first, report.series.size()), {"", "", ""});
      report.findings.push_back(catalogue::UnreadTable::note(
          std::string("Some figures were left out: ") + error.what() + '.',
          "If they are results, correct that and report again."));
    }
    block.rows = {};
    introductions.resize(report.series.size(), block.introduction);
  }
  if (report.series.empty() && report.placement.empty() && !first_error.empty())
    throw Error(first_error);
  return introductions;
}

}  // namespace
}  // namespace read

Report parse_tables(std::string_view input, const std::string& unit) {
  const read::Unit stated = read::parse_unit_option(unit);
  read::StreamReader stream;
  read::ListingReader listing;
  read::Scanner scanner;
  read::LearnedPrefix prefix;
  read::for_each_line(input, [&](const read::RawLine& raw) {
    read::Line line = read::strip_prefixes(raw.text);
    prefix.strip(line.text);
    if (!listing.take(raw, line) && !stream.take(raw, line)) scanner.scan(raw, line);
  });
  Report report;
  stream.add_to(report);
  listing.add_to(report);
  const std::vector<std::string> introductions =
      read::add_blocks(scanner.release_blocks(), stated, report);
  const bool failed = std::ranges::any_of(
      report.findings, [](const Finding& f) { return f.severity != Severity::note; });
  if (report.series.empty() && report.placement.empty() && !failed) {
    throw Error(report.findings.empty()
                    ? "no table was found; give pintick's JSON, the output of OSU, IMB, perftest,"
                      " NetPIPE, nccl-tests or STREAM, a placement listing, or rows of numbers "
                      "under a header like 'Size,Latency (us)'"
                    : report.findings[0].message + ' ' + report.findings[0].advice);
  }
  read::guess_table_descriptions(report.series);
  read::number_runs(report.series, introductions);
  return report;
}

}  // namespace pintick::tools
