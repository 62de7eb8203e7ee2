#include "import/text/header.hpp"

#include <algorithm>
#include <string_view>

#include "import/limits.hpp"
#include "pintick/base/text.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read {
namespace {

// A heading made only of words such as "message size (KiB)" or "number of ranks".
Unit parse_axis_unit(const std::vector<std::string>& words) {
  Unit axis;
  for (const std::string& word : words) {
    const std::string lower = text::lower(word);
    const Unit unit = lower.size() == 1 && lower != "b" ? Unit{} : parse_unit(word);
    if (unit.is_axis()) {
      axis = unit;
    } else if (is_one_of(lower, {"size", "sizes", "length", "len", "msgsize", "msglen", "nbytes",
                                 "messagesize", "bufsize", "blocksize", "payload", "sizebytes"})) {
      if (!axis) axis = {Kind::bytes};
    } else if (!is_one_of(lower,
                          {"msg", "message", "buffer", "block", "packet", "data", "transfer", "in",
                           "of", "number", "num", "no", "n", "count", "mpi", "total"})) {
      return {};
    }
  }
  return axis;
}

// What a heading has in brackets, or else its word with a slash.
std::string find_unknown_unit(const std::string& heading) {
  const auto open = heading.find_last_of("([");
  if (open != std::string::npos) {
    return text::trim(heading.substr(open + 1, heading.find_first_of(")]", open) - open - 1));
  }
  for (const std::string& word : split_label(heading)) {
    if (word.size() > 3 && word.contains("/")) return word;
  }
  return "";
}

// Whether `other` is the maximum or mean of what `heading` is the minimum of, as "Time (avg)" is
// beside "Time (min)".
bool is_sibling_statistic(const std::string& heading, const std::string& other) {
  std::vector<std::string> stem = split_label(text::lower(heading));
  std::vector<std::string> words = split_label(text::lower(other));
  if (stem.empty() || words.empty() ||
      !is_one_of(words.back(), {"max", "maximum", "avg", "average", "mean", "median"})) {
    return false;
  }
  stem.pop_back();
  words.pop_back();
  return words.empty() || words == stem;
}

// `among_statistics` says that "(min)" is no minutes.
Column classify_column(const std::string& heading, bool among_statistics) {
  std::vector<std::string> words = split_label(heading);
  Column column;
  column.unit = find_measure_unit(words);
  column.hinted = infer_kind_from_words(words);
  if (!column.unit && !words.empty()) {
    const std::string last = text::lower(words.back());
    std::string odd = text::lower(find_unknown_unit(heading));
    if (words.size() > 2 && text::lower(words[words.size() - 2]) == "in") odd = last;
    const bool minimum = odd == "min" && (among_statistics || column.hinted == Kind::rate ||
                                          has_word(words, {"latency", "lat"}));
    if (!minimum && odd == last) column.unit = parse_short_time_unit(odd);
    if (column.unit) words.pop_back();
    if (!column.unit && !is_one_of(odd, {"min", "max", "avg", "average", "mean", "median"}))
      column.unknown_unit = odd;
  }
  std::vector<std::string> kept;
  for (const std::string& word : words) {
    if (!parse_unit(word).is_measure()) kept.push_back(text::lower(word));
  }
  if (!kept.empty() && kept.back() == "in") kept.pop_back();
  column.label = text::join(kept, " ");

  const std::string lower = text::lower(heading);
  if (const Unit axis = parse_axis_unit(words)) {
    column.role = Role::axis;
    column.unit = axis;
  } else if (has_word(words, {"validation"})) {
    column.role = Role::verdict;
  } else if (has_word(words, {"defects"})) {
    column.role = Role::defects;
  } else if (is_one_of(column.label, {"unit", "units"})) {
    column.role = Role::unit;
  } else if (words.empty() || contains_any(lower, {"(%)", "[%]", "messages/", "msg/", "ops/"}) ||
             has_word(words, {"iterations", "iters",   "repetitions", "reps",  "samples",
                              "mpps",       "tps",     "sl",          "group", "port1",
                              "port2",      "compute", "init",        "wait",  "stdev",
                              "stddev",     "std",     "speedup",     "ratio", "efficiency"}) ||
             is_one_of(column.label, {"t cpu", "mpi test", "id", "index", "row", "run", "trial",
                                      "date", "timestamp", "unnamed 0", "error", "count"})) {
    column.role = Role::ignored;
  } else if (has_word(words, {"min", "max", "peak", "tail", "percentile", "p50", "p90", "p95",
                              "p99", "low", "high"})) {
    column.role = Role::statistic;
  }
  return column;
}

// Whether a heading that is written with blanks can end at this word.
bool ends_heading(const std::string& word) {
  return word.back() == ')' || word.back() == ']' || (word.size() > 2 && word[0] == '#') ||
         (word.size() > 1 && parse_unit(word) && word != "times") ||
         is_one_of(text::lower(word), {"size", "iterations", "validation", "group", "defects",
                                       "messages/s", "messages/sec", "msg/sec", "ops/s"});
}

// Words make one heading up to a unit, and up to a gap of two blanks if `at_gaps`.
std::vector<std::string> group_words(const std::string& line, bool at_gaps) {
  std::vector<std::string> headings;
  bool open = false;
  std::size_t end = 0;
  for (const std::string& word : split_tokens(line)) {
    const std::size_t at = line.find(word, end);
    const bool gap = at_gaps && (at > end + 1 || line[end] == '\t');
    end = at + word.size();
    if (word.find_first_not_of("#|") == std::string::npos) continue;
    const bool bracketed = word[0] == '(' || word[0] == '[';
    const bool qualifies = !gap && !headings.empty() && text::lower(headings.back()) == "size" &&
                           (word == "in" || parse_unit(word).kind == Kind::bytes);
    if (!headings.empty() && (bracketed || qualifies || (open && !gap && word[0] != '#'))) {
      headings.back() += ' ' + word;
    } else {
      headings.push_back(word);
    }
    open = !ends_heading(word);
  }
  return headings;
}

// Whether the word in a heading's brackets names what was measured, as in "Latency (IB)", and is no
// unit: it names a network, or it alone tells this column from another.
bool brackets_hold_name(const std::vector<std::string>& headings, const Columns& columns,
                        std::size_t at) {
  const auto could_be_name = [&](std::size_t i) {
    const std::string& word = columns[i].unknown_unit;
    return !word.empty() && columns[i].hinted != Kind::none && !parse_unit(word) &&
           !contains_any(word, {"/", "%", "cyc", "tick", "clock", "clk", "day", "sec", "per "}) &&
           !is_one_of(word, {"ps", "fs", "d", "m", "tsc"});
  };
  const auto stem = [&](std::size_t i) {
    return text::lower(text::trim(headings[i].substr(0, headings[i].find_last_of("(["))));
  };
  if (!could_be_name(at)) return false;
  if (is_one_of(columns[at].unknown_unit,
                {"ib", "infiniband", "tcp", "ethernet", "roce", "shm", "ucx"}))
    return true;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].unknown_unit != columns[at].unknown_unit && could_be_name(i) &&
        stem(i) == stem(at)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool has_word(const std::vector<std::string>& words,
              std::initializer_list<std::string_view> choices) {
  for (const std::string& word : words) {
    if (is_one_of(text::lower(word), choices)) return true;
  }
  return false;
}

Kind infer_kind_from_words(const std::vector<std::string>& words) {
  if (has_word(words, {"bandwidth", "bw", "throughput", "rate", "speed"})) return Kind::rate;
  if (has_word(words, {"latency", "lat", "time", "times", "t", "duration", "elapsed", "runtime"})) {
    return Kind::time;
  }
  return Kind::none;
}

Columns classify_columns(const std::vector<std::string>& headings) {
  // A line that is wider than any table is not searched for pairs of headings.
  const bool narrow = headings.size() <= max_row_width;
  Columns columns;
  for (const std::string& heading : headings) {
    const auto is_sibling = [&](const std::string& other) {
      return is_sibling_statistic(heading, other);
    };
    const bool has_min = narrow && contains_any(text::lower(heading), {"(min)", "[min]"});
    columns.push_back(
        classify_column(heading, has_min && std::ranges::any_of(headings, is_sibling)));
  }
  std::vector<std::size_t> named;
  for (std::size_t i = 0; narrow && i < columns.size(); ++i) {
    if (brackets_hold_name(headings, columns, i)) named.push_back(i);
  }
  for (const std::size_t i : named) columns[i].unknown_unit.clear();
  return columns;
}

Header parse_header(const std::string& line) {
  for (const char separator : {'|', ';', '\t', ','}) {
    if (line.find(separator) == std::string::npos) continue;
    const auto fields = split_fields(line, separator);
    // Benchmarks use tabs as mere padding.
    const bool padding = separator == '\t' && (line.contains("\t\t") || line.contains("  "));
    if (fields.size() > 1 && !padding) return {line, separator, classify_columns(fields)};
  }
  return {line, ' ', classify_columns(group_words(line, true))};
}

std::optional<Columns> fit_columns(const Header& header, std::size_t width) {
  if (header.columns.size() == width) return header.columns;
  if (header.separator != ' ') return {};
  std::vector<std::string> single_words;
  for (const std::string& word : split_tokens(header.text, " \t#")) {
    if (single_words.empty() || (word[0] != '(' && word[0] != '[')) single_words.emplace_back();
    single_words.back() += ' ' + word;
  }
  for (const auto& headings : {group_words(header.text, false), single_words}) {
    if (headings.size() == width) return classify_columns(headings);
  }
  return {};
}

}  // namespace pintick::tools::read
