#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "import/import.hpp"
#include "import/limits.hpp"
#include "import/match_series.hpp"
#include "import/reader.hpp"
#include "import/text/header.hpp"
#include "import/text/lines.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read {
namespace {

// A time that grows with the ranks is a collective's, unless it is as long as this.
constexpr double program_seconds = 0.5;
// One that falls is a program's from here on, as for the time of one step.
constexpr double falling_seconds = 1e-4;
constexpr double falling_factor = 1.15;
// A typed table starts within this many lines.
constexpr std::size_t max_head_lines = 50;

// "nodes", "cores", "threads", "ranks" or nothing.
std::string get_count_noun(const Column& column) {
  const std::vector<std::string> words = split_tokens(column.label);
  if (column.unit.is_measure() || has_word(words, {"hours", "time", "cost"})) return "";
  const bool per = has_word(words, {"per"}) || column.label.contains("/");
  if (column.label.contains("thread") || is_one_of(column.label, {"omp"})) return "threads";
  if (per) return "";
  if (has_word(words, {"node", "nodes", "nnodes", "hosts"})) return "nodes";
  if (has_word(words, {"cores", "cpus", "ncores", "ncpus"})) return "cores";
  return column.unit.kind == Kind::ranks ? "ranks" : "";
}

// "cores", "ranks" or nothing, for a heading such as "ranks per node".
std::string get_per_node_noun(const Column& column) {
  const std::vector<std::string> words = split_tokens(column.label, " /");
  if (has_word(words, {"ppn"})) return "ranks";
  if (column.unit.is_measure() || words.size() < 2 || words.back() != "node") return "";
  if (has_word(words, {"cores", "cpus"})) return "cores";
  return has_word(words, {"ranks", "tasks", "ntasks", "procs", "processes", "mpi"}) ? "ranks" : "";
}

// "Weak scaling" or just "weak", but not "weak lensing" or "strong, not weak scaling".
bool mentions_weak_scaling(const std::string& line) {
  if (line.size() > max_header_length) return false;
  const std::vector<std::string> words = split_tokens(text::lower(line), " \t_-.,:;=|#*()[]\"'");
  if (has_word(words, {"strong", "not"})) return false;
  return has_word(words, {"weakscaling"}) ||
         (has_word(words, {"weak"}) &&
          (words.size() == 1 || has_word(words, {"scaling", "scale", "scalability"})));
}

// A rate in the user's own unit, such as "ns/day" or "steps/s".
std::string find_custom_rate_unit(const Column& column) {
  if (column.unit) return "";
  for (const std::string& word : split_tokens(column.label)) {
    const std::size_t slash = word.rfind('/');
    if (slash > 0 && slash != std::string::npos &&
        is_one_of(word.substr(slash + 1), {"s", "sec", "second", "min", "h", "hr", "hour", "day"}))
      return word;
  }
  return "";
}

using CountRow = std::pair<std::size_t, Cells>;  // With its line number.

// The first table of a text, if it is against counts and not against message sizes.
struct CountTable {
  Columns columns;
  std::map<std::string, std::size_t> counts;    // The columns, by what they count.
  std::map<std::string, std::size_t> per_node;  // The same for counts on each node.
  std::vector<CountRow> rows;
  bool weak = false;
  bool alone = true;            // No other figures follow it.
  bool ended = false;           // Words have followed its rows.
  std::size_t repeated_at = 0;  // The line where its header comes again.

  explicit CountTable(std::string_view input) {
    std::optional<Header> header;
    std::size_t head_lines = 0;
    for_each_line(input, [&](const RawLine& raw) {
      if (!alone || (rows.empty() && ++head_lines > max_head_lines)) return;
      const std::string line = strip_prefixes(raw.text).text;
      if (header && take_row(*header, line, raw.number)) return;
      if (!rows.empty()) {
        if (header && text::lower(line) == text::lower(header->text)) repeated_at = raw.number;
        ended = ended || std::ranges::any_of(line, is_letter);
        return;
      }
      weak = weak || mentions_weak_scaling(line);
      if (line.size() > max_header_length) return;
      if (header && take_units(*header, line)) return;
      const Header next = parse_header(line);
      const auto is_count = [](const Column& c) { return !get_count_noun(c).empty(); };
      if (next.count(Role::axis) > 0 || next.has_units()) header.reset();
      if (std::ranges::any_of(next.columns, is_count)) header = next;
    });
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!get_count_noun(columns[i]).empty()) counts.emplace(get_count_noun(columns[i]), i);
      if (!get_per_node_noun(columns[i]).empty())
        per_node.emplace(get_per_node_noun(columns[i]), i);
    }
    for (const Column& column : columns) {
      if (column.unit.kind == Kind::bytes || column.unit.kind == Kind::pairs) counts.clear();
    }
  }

  // A second line of the header, with a unit under each heading that has one.
  static bool take_units(Header& header, const std::string& line) {
    if (header.separator == ' ' || !line.contains(std::string(1, header.separator))) return false;
    std::vector<std::string> headings = split_fields(header.text, header.separator);
    const std::vector<std::string> units = split_fields(line, header.separator);
    const auto is_unit = [](const std::string& word) {
      const Column column = classify_columns({word}).front();
      return column.label.empty() ? column.unit.is_measure()
                                  : column.label == find_custom_rate_unit(column);
    };
    if (units.size() > headings.size() || std::ranges::none_of(units, is_unit)) return false;
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (is_unit(units[i])) {
        headings[i] += " (" + units[i] + ')';
      } else if (!get_count_noun(classify_columns({units[i]}).front()).empty()) {
        return false;  // It is the header itself, below a title.
      }
    }
    header.columns = classify_columns(headings);
    return true;
  }

  bool take_row(const Header& header, const std::string& line, std::size_t number) {
    Cells cells = split_cells(line, header.separator);
    if (count_numbers(cells) == 0 || (header.separator == ' ' && !cells[0].numeric)) return false;
    if (rows.empty()) {
      const auto fitting = header.separator == ' ' ? fit_columns(header, cells.size())
                                                   : std::optional(header.columns);
      if (!fitting || count_numbers(cells) < (header.separator == ' ' ? 2U : 1U)) return false;
      columns = *fitting;
    }
    if (header.separator != ' ' && cells.size() < columns.size()) cells.resize(columns.size());
    alone = !ended && cells.size() == columns.size() && rows.size() * cells.size() < max_cells;
    rows.emplace_back(number, cells);
    return true;
  }
};

Error make_cell_error(std::size_t line, const Cell& cell) {
  return Error(tools::format(
      "line {}: {} is not a clear number above 0; write it like 1234.5, or - for an empty cell",
      line, text::quoted(cell.text)));
}

// The general reader knows one column of counts, and only rates of bytes and flops.
class MultiCountReader {
 public:
  MultiCountReader(const CountTable& table, Unit stated) : table_(table), stated_(stated) {
    for (const auto& row : table.rows) {
      for (const Cell& cell : row.second) {
        if (cell.numeric) mark_.observe(cell.text);
      }
    }
  }

  // Empty if the general reader will do.
  std::vector<Series> series() const {
    std::vector<Series> all;
    if (table_.counts.empty() || !table_.alone) return all;
    bool needed = table_.counts.size() + table_.per_node.size() > 1 ||
                  !table_.columns[table_.counts.begin()->second].unit.is_axis();
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      const Column& column = table_.columns[i];
      if (column.role != Role::measure || !get_count_noun(column).empty()) continue;
      const std::string own = find_custom_rate_unit(column);
      const Unit unit = get_unit(i);
      if (own.empty() && unit.kind != Kind::time && unit.kind != Kind::flops) continue;
      needed = needed || !own.empty();
      all.push_back({column.label.empty() ? "rate" : column.label, axis(),
                     own.empty() ? get_si_name(unit.kind) : own});
      add_points(i, own.empty() ? unit : Unit{}, all.back());
      if (all.back().points.empty()) all.pop_back();
    }
    return needed ? all : std::vector<Series>();
  }

 private:
  // Whether the rows with a figure in this column divide the same cores in different ways.
  bool is_layout_sweep(std::size_t column, const std::string& noun) const {
    std::set<double> sizes;
    for (const CountRow& row : table_.rows) {
      if (!row.second[column].is_missing()) sizes.insert(size(row, noun));
    }
    if (noun != "cores" || sizes.size() > 1) return false;
    std::set<std::string> layouts;
    for (const CountRow& row : table_.rows) {
      if (!row.second[column].is_missing()) layouts.insert(layout(row));
    }
    return layouts.size() > 1;
  }

  Unit get_unit(std::size_t column) const {
    const Column& named = table_.columns[column];
    if (named.unit) return named.unit;
    const Unit in_cell = table_.rows[0].second[column].unit;
    return in_cell ? in_cell : named.hinted == Kind::none ? Unit{} : stated_;
  }

  bool has(const std::string& noun) const { return table_.counts.contains(noun); }
  bool knows(const std::string& noun) const { return has(noun) || table_.per_node.contains(noun); }

  // Nodes are what is paid for, unless all rows have as many.
  std::string axis() const {
    const auto varies = [&](const std::string& noun) {
      return has(noun) && std::ranges::any_of(table_.rows, [&](const auto& row) {
               const std::size_t i = table_.counts.at(noun);
               return row.second[i].text != table_.rows[0].second[i].text;
             });
    };
    if (varies("nodes")) return "nodes";
    if (knows("cores") || (knows("ranks") && has("threads"))) return "cores";
    return knows("ranks") ? "ranks" : has("threads") ? "threads" : "nodes";
  }

  double number(std::size_t line, const Cell& cell) const {
    const std::optional<double> value = cell.numeric ? mark_.value(cell.text) : std::nullopt;
    if (!value || !(*value > 0 && *value < 1e100)) throw make_cell_error(line, cell);
    return *value;
  }

  double size(const CountRow& row, const std::string& noun) const {
    if (has(noun)) return count(row, table_.counts.at(noun));
    if (!knows(noun)) return size(row, "ranks") * size(row, "threads");
    return count(row, table_.per_node.at(noun)) * (has("nodes") ? size(row, "nodes") : 1);
  }

  // "256 ranks x 2 threads", as far as the table says.
  std::string layout(const CountRow& row) const {
    std::vector<std::string> parts;
    for (const std::string noun : {"rank", "thread"}) {
      if (knows(noun + 's'))
        parts.push_back(
            text::count(static_cast<std::size_t>(std::min(size(row, noun + 's'), 1e18)), noun));
    }
    return text::join(parts, " x ");
  }

  static double count(const CountRow& row, std::size_t column) {
    // A count is whole, so any mark in it groups thousands.
    const Cell& cell = row.second[column];
    for (const char decimal : {'.', ','}) {
      const double value = cell.numeric ? parse_grouped_number(cell.text, decimal).value_or(0) : 0;
      if (value >= 1 && value < 1e12 && value == std::floor(value)) return value;
    }
    throw make_cell_error(row.first, cell);
  }

  // Rows of one size are rival layouts, of which the best counts. If there is no other size, each
  // is a point.
  void add_points(std::size_t column, Unit unit, Series& series) const {
    const bool sweep = is_layout_sweep(column, series.x);
    std::map<double, double> best;
    for (const auto& row : table_.rows) {
      const Cell& cell = row.second[column];
      if (cell.is_missing()) continue;
      if (unit && cell.unit && cell.unit.kind != unit.kind) throw make_cell_error(row.first, cell);
      const double value = number(row.first, cell) * (unit && cell.unit ? cell.unit : unit).scale;
      if (sweep) {
        series.points.push_back(
            {static_cast<double>(series.points.size() + 1), value, value, value, layout(row)});
        series.points.back().interval = IntervalKind::none;
        continue;
      }
      double& kept = best.emplace(size(row, series.x), value).first->second;
      kept = series.unit == "s" ? std::min(kept, value) : std::max(kept, value);
    }
    for (const auto& [x, value] : best) {
      series.points.push_back({x, value, value, value});
      series.points.back().interval = IntervalKind::none;
    }
    if (sweep) series.x = "layout";
  }

  const CountTable& table_;
  Unit stated_;
  DecimalMark mark_;
};

// Whether it is a program's speed, and not the cost of a collective or the rate of a link.
bool is_program(const Series& series) {
  if (series.x == "layout")
    return series.unit != "s" || series.points.front().value >= falling_seconds;
  const Description& what = series.description;
  const bool unnamed =
      what.operation == Operation::unknown || what.operation_guessed_from == "its count of ranks";
  if (!is_one_of(series.x, {"ranks", "threads", "cores", "nodes"}) || !what.tool.empty() ||
      !unnamed || series.tags.bytes.has_value() || series.points.empty()) {
    return false;
  }
  if (series.unit != "s") return series.unit != "B/s" || series.x == "threads";
  double least = INFINITY;
  for (const Point& point : series.points) least = std::min(least, point.value);
  const double first = series.points.front().value;
  return least >= program_seconds || series.x == "threads" ||
         (first >= falling_seconds && first >= falling_factor * least);
}

void describe(Series& series, bool weak) {
  series.tags.scaling =
      weak ? records_detail::ScalingKind::weak : records_detail::ScalingKind::strong;
  series.description.operation = Operation::unknown;
  series.description.bound_by = series.unit == "B/s" ? BoundBy::memory : BoundBy::compute;
  series.description.operation_guessed_from = "its figures";
}

// The words of a heading that say only that it is a time.
bool is_plain_time_word(const std::string& word) {
  return is_one_of(
      word, {"time", "times", "t", "total", "wall", "walltime", "clock", "wallclock", "elapsed",
             "run", "runtime", "real", "overall", "execution", "duration", "in", "of"});
}

bool names_whole_run(const Series& series) {
  const std::vector<std::string> words = split_tokens(series.name);
  // The general reader numbers a column whose heading is only a unit.
  return series.unit == "s" &&
         (series.name.starts_with("column ") || std::ranges::all_of(words, is_plain_time_word));
}

// "MPI time" is a part, and "Open MPI time" a rival run.
bool names_overhead(const Series& series) {
  const std::vector<std::string> words = split_tokens(series.name);
  return series.unit == "s" && !names_whole_run(series) &&
         std::ranges::all_of(words, [](const std::string& word) {
           return is_plain_time_word(word) ||
                  is_one_of(word, {"mpi", "comm", "comms", "communication", "halo", "exchange",
                                   "sync", "waiting", "idle", "overhead", "io", "i/o", "setup",
                                   "startup", "cpu"});
         });
}

// Of a program's table, the whole run gets the verdict, and the other columns are only shown.
// Without such a column all are rivals, except for the overheads.
void mark_partial_times(std::vector<Series>& columns) {
  const Series* whole = nullptr;
  const Series* judged = nullptr;
  for (const Series& series : columns) {
    if (!series.tags.scaling.has_value() || names_overhead(series)) continue;
    judged = &series;
    if (names_whole_run(series) && (!whole || series.points[0].value > whole->points[0].value))
      whole = &series;
  }
  if (!judged) return;
  for (Series& series : columns) {
    if (whole ? series.name == whole->name && series.unit == "s" : !names_overhead(series))
      continue;
    describe(series, false);
    series.tags.scaling = records_detail::ScalingKind::part;
    series.x = judged->x;
  }
}

// A size that comes again has made another series. One verdict wants their median.
void join_repeats(Report& report) {
  const auto repeats = [](const Series& s) {
    return s.tags.scaling.has_value() && !s.tags.run.empty();
  };
  if (report.series.size() < 2 || !std::ranges::all_of(report.series, repeats)) return;
  const std::vector<compare::Runs> joined = compare::group_runs(report);
  report.series.clear();
  for (const compare::Runs& runs : joined) report.series.push_back(runs.series);
  for (Finding& finding : report.findings) finding.series.reset();
}

// parse_tables, and also what is specific to a program's times or rates against counts.
Report parse_typed_tables(std::string_view input, const ReadOptions& options) {
  const std::string& unit = options.unit;
  const CountTable table(input);
  Report report;
  report.series = MultiCountReader(table, parse_unit(unit)).series();
  for (Series& series : report.series) {
    if (is_program(series)) describe(series, table.weak);
  }
  mark_partial_times(report.series);
  const auto is_described = [](const Series& series) { return series.tags.scaling.has_value(); };
  if (!report.series.empty() && std::ranges::all_of(report.series, is_described)) return report;
  const auto has_unit = [](const Column& column) { return column.unit.is_measure(); };
  const bool several_counts = table.counts.count("threads") + 1 < table.counts.size();
  if (several_counts && table.repeated_at > 0) {
    throw Error(tools::format(
        "line {}: a second table with several columns of counts; give each in a file of its own",
        table.repeated_at));
  }
  if (several_counts && report.series.empty() && table.alone &&
      std::ranges::none_of(table.columns, has_unit)) {
    throw Error(
        tools::format("line {}: this table has no column of times or rates with a unit; head one "
                      "like 'Time (s)' or 'ns/day', or give --unit",
                      table.rows[0].first));
  }
  report = parse_tables(input, unit);
  // A later run may lack the sizes that show what it is.
  std::map<std::string, bool> programs;
  for (Series& series : report.series) {
    const std::string key = compare::make_series_key(series, compare::Match::all_tags);
    if (!programs.emplace(key, is_program(series)).first->second) continue;
    describe(series, table.weak);
    // The general reader calls nodes and cores ranks.
    if (series.x == "ranks" && (table.alone || table.repeated_at > 0) && table.counts.size() == 1 &&
        !table.counts.contains("threads")) {
      series.x = table.counts.begin()->first;
    }
  }
  if (table.alone || table.repeated_at > 0) mark_partial_times(report.series);
  join_repeats(report);
  return report;
}

}  // namespace

constinit const Reader table_reader{[](std::string_view) { return true; }, parse_typed_tables};

}  // namespace pintick::tools::read
