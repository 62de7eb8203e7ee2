#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/limits.hpp"
#include "import/tables/columns.hpp"
#include "import/tables/launch_command.hpp"
#include "import/tables/stream_header.hpp"
#include "import/text/cells.hpp"
#include "import/text/lines.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/records/report.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

// The output of STREAM and BabelStream, which has a row for each loop and no axis.
namespace pintick::tools::read {

class StreamReader {
 public:
  // Whether the line was STREAM's.
  bool take(const RawLine& raw, const Line& line) {
    if (line.text.empty() || line.text.size() > max_stream_line_length) return false;
    if (is_digit(line.text[0]) && (line.label.empty() || is_digit(line.label[0]))) return false;
    // A loop's name passes for the label of a log line.
    const bool labelled =
        is_loop(text::lower(line.label)) || (!line.label.empty() && is_digit(line.text[0]) &&
                                             std::ranges::all_of(line.label, is_letter));
    const std::string whole = labelled ? line.label + ": " + line.text : line.text;
    const std::string lower = text::lower(whole);
    return take_row(raw, whole, lower) || take_header(raw, whole, lower) || take_detail(lower);
  }

  void add_to(Report& report) const {
    for (const Run& run : runs_) {
      Series series{"stream", "kernel", "B/s", {}, {{"tool", "STREAM"}}};
      if (run.threads > 0) series.tags.threads = run.threads;
      if (!run.array.empty()) series.tags.set("array", run.array);
      series.description = {Operation::local, BoundBy::memory, {}, {}, "STREAM", "stream"};
      for (const Loop& loop : run.loops) series.points.push_back(make_point(run, loop));
      for (std::size_t i = 0; i < series.points.size(); ++i)
        series.points[i].x = static_cast<double>(i + 1);
      for (Finding finding : diagnose_run(run, series)) {
        finding.series = static_cast<int>(report.series.size());
        report.findings.push_back(finding);
      }
      report.series.push_back(std::move(series));
    }
  }

 private:
  static constexpr std::size_t max_stream_line_length = 200;
  // Empty lines and a log's may stand between two rows.
  static constexpr std::size_t max_line_gap = 4;

  struct Loop {
    std::size_t line;
    std::string name;
    Cells figures;  // The rate, and three times.
  };
  struct Run {
    StreamColumns columns{};
    int threads = 0;
    std::string array{};  // The size of each, as printed.
    std::vector<Loop> loops{};
    DecimalMark mark{};
    bool invalid = false;
  };

  static bool is_loop(const std::string& word) {
    return is_one_of(word, {"copy", "scale", "add", "triad", "mul", "dot", "nstream"});
  }

  static Cells split_values(const std::string& rest) {
    for (const char separator : {' ', '|', ';', ','}) {
      Cells cells = split_cells(rest, separator);
      while (cells.size() > 4 && !cells.back().numeric) cells.pop_back();  // A remark.
      if (cells.size() == 4 && count_numbers(cells) == 4) return cells;
    }
    return {};
  }

  // To SI, for figure `i` in the order of StreamColumns. A cell's own unit goes before its
  // heading's.
  static double get_scale(const Loop& loop, const StreamColumns& columns, std::size_t i) {
    const Cell& cell = loop.figures[columns.order[i]];
    if (!cell.unit) return columns.scales[i];
    if (cell.unit.kind == (i == 0 ? Kind::rate : Kind::time)) return cell.unit.scale;
    return NAN;
  }

  // With either decimal mark, which the later rows may yet settle.
  static bool times_are_in_order(const Loop& loop, const StreamColumns& columns) {
    constexpr double rounding = 1.01;
    for (const char mark : {'.', ','}) {
      const auto time = [&](std::size_t i) {
        return parse_grouped_number(loop.figures[columns.order[i]].text, mark).value_or(NAN) *
               get_scale(loop, columns, i);
      };
      if (time(2) <= rounding * time(1) && time(1) <= rounding * time(3)) return true;
    }
    return false;
  }

  bool take_row(const RawLine& raw, const std::string& line, const std::string& lower) {
    const auto start = lower.find_first_not_of("|,; \t\"*`");
    const auto end = lower.find_first_of(":|,; \t\"*`", start);
    if (end == std::string::npos) return false;
    const bool known = is_loop(lower.substr(start, end - start));
    const bool in_table = last_line_ > 0 && raw.number - last_line_ <= max_line_gap;
    // Away from its header, only the name and the colon show that the row is STREAM's own.
    if (in_table ? !known && line[end] != ':' : !known || line[end] != ':') return false;
    if (!in_table && foreign_line_ > 0 && raw.number - foreign_line_ <= max_line_gap) {
      foreign_line_ = raw.number;
      return false;
    }
    auto first = line.find_first_not_of(":|,; \t\"*`", end);
    if (first == std::string::npos) return false;
    if (line[first - 1] == '"') --first;
    Loop loop{raw.number, lower.substr(start, end - start), split_values(line.substr(first))};
    if (loop.figures.empty()) {
      if (!in_table || !known || std::ranges::none_of(line, is_digit)) return false;
      throw make_line_error(raw.number,
                            "STREAM's row for " + loop.name +
                                " must hold a finite rate and three times; paste it whole");
    }
    if (!next_.columns.unknown_unit.empty()) {
      throw make_line_error(raw.number,
                            text::quoted(next_.columns.unknown_unit) +
                                " in STREAM's header is not a known unit of time or rate; convert"
                                " the column to one like s or MB/s");
    }
    if (!times_are_in_order(loop, next_.columns)) {
      if (!in_table || !known) return false;
      throw make_line_error(raw.number,
                            "the mean time of STREAM's " + loop.name +
                                " is not between its least and its longest; check the header");
    }
    for (std::size_t i = 0; open_ && i < runs_.back().loops.size(); ++i)
      open_ = runs_.back().loops[i].name != loop.name;
    if (!open_) {
      runs_.push_back(next_);
      next_ = {next_.columns};
    }
    check_limit(runs_.size(), max_tables, "tables");
    open_ = true;
    last_line_ = raw.number;
    for (const Cell& cell : loop.figures) runs_.back().mark.observe(cell.text);
    runs_.back().loops.push_back(std::move(loop));
    return true;
  }

  // Only a header that starts like STREAM's own is taken. Another still gives the units.
  bool take_header(const RawLine& raw, const std::string& line, const std::string& lower) {
    if (!lower.contains("min") || !lower.contains("max")) return false;
    const auto words = split_label(lower);
    const auto start = lower.find_first_not_of("|,; \t\"*`#");
    const bool own = lower.compare(start, 8, "function") == 0;
    if (!own && !(has_word(words, {"min"}) && has_word(words, {"max"}))) return false;
    const std::optional<StreamColumns> columns = parse_stream_columns(line, lower);
    // IMB's and perftest's headers also name a rate, a minimum and a maximum.
    if (!columns || has_word(words, {"bytes", "size"})) {
      foreign_line_ = raw.number;
      return false;
    }
    next_.columns = *columns;
    foreign_line_ = 0;
    open_ = false;
    if (own) last_line_ = raw.number;
    return own;
  }

  bool take_detail(const std::string& lower) {
    if (contains_any(lower, {"number of threads counted", "number of threads requested"})) {
      next_.threads = parse_count(lower.substr(lower.find_last_of("= ") + 1));
      return true;
    }
    // These may also be part of a command, or of another table's title.
    constexpr std::string_view variable = "omp_num_threads=";
    if (const auto at = lower.find(variable); at != std::string::npos)
      next_.threads = parse_count(lower.substr(at + variable.size()));
    if (lower.starts_with("array size")) {
      const auto words = split_tokens(lower, " \t=:,");
      // BabelStream gives megabytes.
      if (words.size() > 2 && is_digit(words[2][0]))
        next_.array = words[2] + (words.size() > 3 && parse_unit(words[3]) ? ' ' + words[3] : "");
    }
    if (!open_ || !lower.contains("failed validation")) return false;
    runs_.back().invalid = true;
    return true;
  }

  static Point make_point(const Run& run, const Loop& loop) {
    const auto figure = [&](std::size_t i) {
      const std::string& digits = loop.figures[run.columns.order[i]].text;
      const double scale = get_scale(loop, run.columns, i);
      const std::optional<double> value = run.mark.value(digits);
      if (value && *value >= 0 && std::isfinite(*value * scale)) return *value * scale;
      throw make_line_error(
          loop.line, text::quoted(digits) + " is not clear as a measurement; write it like 1234.5");
    };
    const double rate = figure(0);
    Point point{0, rate, rate, rate, loop.name};
    point.interval = IntervalKind::none;
    point.metrics.edit().min_seconds = figure(2);
    point.metrics.edit().mean_seconds = figure(1);
    point.metrics.edit().max_seconds = figure(3);
    return point;
  }

  static Findings diagnose_run(const Run& run, const Series& series) {
    if (run.invalid) {
      return {catalogue::ValidationFailed::error(
          tools::format("The STREAM run at line {} fails validation.", run.loops[0].line),
          "Build it with fewer optimisations, and repeat it on another host.",
          "A compiler fault, or failing memory.")};
    }
    for (const Point& point : series.points) {
      const double least = point.metrics->min_seconds.value_or(0);
      const double mean = point.metrics->mean_seconds.value_or(0);
      if (least == 0 || mean < catalogue::Disturbed::mean_factor * least) continue;
      return {catalogue::Disturbed::warning(
          tools::format(
              "STREAM's {} takes {} on average and {} at best, and its rate is from the best.",
              point.label, text::seconds(mean), text::seconds(least)),
          "Pin the threads (OMP_PROC_BIND=spread), and repeat it on an idle node.",
          "Other work on the node, or threads that move or share cores.")};
    }
    return {};
  }

  std::vector<Run> runs_;
  Run next_;  // What the lines so far say about the next run.
  bool open_ = false;
  std::size_t last_line_ = 0;     // Of a header or a row.
  std::size_t foreign_line_ = 0;  // The same of a table that is not STREAM's.
};

}  // namespace pintick::tools::read
