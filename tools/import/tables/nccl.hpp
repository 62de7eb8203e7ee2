#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "import/text/cells.hpp"
#include "import/text/header.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "support/strings.hpp"

// The lines of nccl-tests and rccl-tests. Their columns vary with the version and the collective,
// so a row is known by its own looks and arithmetic, and turned into one of a fixed header.
namespace pintick::tools::read {

// "./build/all_reduce_perf" gives "allreduce". Empty if the line names no such program.
inline std::string parse_nccl_benchmark(const std::string& lower) {
  if (!lower.contains("_perf")) return "";
  for (const std::string& word : split_tokens(lower, " \t/:")) {
    std::string name = text::join(split_tokens(word.substr(0, word.find("_perf")), "_"), "");
    if (word.contains("_perf") &&
        is_one_of(name, {"allreduce", "allgather", "alltoall", "alltoallv", "broadcast", "reduce",
                         "reducescatter", "gather", "scatter", "sendrecv", "hypercube"})) {
      return name == "reducescatter" ? "reduce_scatter" : name;
    }
  }
  return "";
}

// Of "#  Rank 4 Group 0 Pid 1000 on node2 device 0 [0x07] A100". Empty for any other line.
inline std::string parse_nccl_rank_host(const std::string& lower) {
  if (!lower.contains(" pid ") || !lower.contains(" device ")) return "";
  const auto words = split_tokens(lower, " \t#");
  const auto on = std::find(words.begin(), words.end(), "on");
  return words[0] == "rank" && words.end() - on > 2 && on[2] == "device" ? on[1] : "";
}

// The tool's own, as opposed to that of a table that somebody made from its output.
inline bool is_nccl_heading(const std::string& lower) {
  return (lower.contains("algbw") && lower.contains("type")) ||
         (lower.contains("(elements)") && lower.contains("(gb/s)"));
}

inline Header make_nccl_header() {
  return {"nccl-tests",
          ' ',
          {{"size", Role::axis, {Kind::bytes}},
           {"time", Role::measure, {Kind::time, 1e-6}},
           {"busbw", Role::measure, {Kind::rate, 1e9}},
           {"in_place", Role::statistic, {Kind::time, 1e-6}},
           {"wrong", Role::defects}}};
}

inline bool is_nccl_header(const Header* header) { return header && header->text == "nccl-tests"; }

struct NcclRow {
  std::string mode;  // The datatype and the reduction, unless they are the default.
  Cells cells;       // Under make_nccl_header. Empty for a row that is damaged or cut short.
};

inline bool is_nccl_type(const std::string& word) {
  return is_one_of(word, {"float", "double", "half", "bfloat16", "int8", "uint8", "int32", "uint32",
                          "int64", "uint64", "f8e4m3", "f8e5m2", "fp8_e4m3", "fp8_e5m2"});
}

// The cells of a line that starts with two numbers and a word, between any separator.
inline Cells split_nccl_cells(const std::string& line) {
  for (const char separator : {';', '|', ' ', ','}) {
    if (separator != ' ' && line.find(separator) == std::string::npos) continue;
    Cells cells = split_cells(line, separator);
    std::erase_if(cells, [](const Cell& cell) { return cell.text.empty(); });
    if (cells.size() > 2 && cells[0].numeric && cells[1].numeric && !cells[2].numeric) return cells;
  }
  return {};
}

// Reads "[root] time algbw busbw wrong time algbw busbw wrong" from the cell `at` on. Empty unless
// each rate is the size over its time, as far as both were rounded.
inline Cells parse_nccl_values(const Cells& cells, std::size_t at, char decimal_mark) {
  const auto number = [&](std::size_t i) {
    return cells[i].numeric ? parse_grouped_number(cells[i].text, decimal_mark).value_or(NAN) : NAN;
  };
  const auto times_from = [&](std::size_t i) {
    const double rate = number(0) / number(i) * 1e-3;
    return number(i) > 0 && std::isfinite(rate) &&
           std::fabs(rate - number(i + 1)) <= 0.0051 + rate * (0.01 + 0.0051 / number(i)) &&
           number(i + 2) >= 0;
  };
  const auto fits_at = [&](std::size_t i) {
    return i + 8 <= cells.size() && times_from(i) && (times_from(i + 4) || number(i + 4) == 0);
  };
  if (fits_at(at + 1)) ++at;  // After the root.
  if (!fits_at(at)) return {};

  // Older versions print the largest rounding error there, as in "2e-07", which is no count.
  double wrong = 0;
  for (const std::size_t i : {at + 3, at + 7}) {
    if (!contains_any(cells[i].text, {"e", "E"}) && number(i) >= 1) wrong = number(i);
  }
  const auto plain = [](double value) { return make_cell(text::exact(value)); };
  // Under 0.10 GB/s, too few digits are printed to call it a figure.
  const Cell bus_rate = number(at + 2) < 0.1 ? Cell{} : plain(number(at + 2));
  return {plain(number(0)), plain(number(at)), bus_rate, plain(number(at + 4)), plain(wrong)};
}

// Reads "size count type [redop]", and then the figures.
inline std::optional<NcclRow> parse_nccl_row(const std::string& line) {
  const auto start = line.find_first_not_of("|,; \t\"'=");
  if (start == std::string::npos || !is_digit(line[start]) ||
      std::ranges::none_of(line, is_letter)) {
    return {};
  }
  const Cells cells = split_nccl_cells(line);
  if (cells.empty()) return {};
  const std::string type = text::lower(cells[2].text);
  const bool reduces = cells.size() > 3 && !cells[3].numeric;
  const std::string reduction = reduces ? text::lower(cells[3].text) : "";
  const bool usual = type == "float" && is_one_of(reduction, {"", "sum", "none"});
  NcclRow row{usual ? "" : text::trim(type + ' ' + reduction), {}};
  for (const char mark : {'.', ','}) {
    if (row.cells.empty()) row.cells = parse_nccl_values(cells, reduces ? 4 : 3, mark);
  }
  if (row.cells.empty() && !is_nccl_type(type)) return {};
  return row;
}

}  // namespace pintick::tools::read
