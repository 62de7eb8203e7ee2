#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "import/text/header.hpp"
#include "pintick/base/text.hpp"
#include "support/strings.hpp"

// The order and the units of STREAM's four figures.
namespace pintick::tools::read {

// Each array is for the rate, and the mean, least and longest time. The defaults are STREAM's own.
struct StreamColumns {
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  std::array<double, 4> scales{1e6, 1, 1, 1};
  std::string unknown_unit{};
};

// For a line that names a minimum and a maximum. Empty if it names no rate, as a table of timers.
inline std::optional<StreamColumns> parse_stream_columns(const std::string& line,
                                                         const std::string& lower) {
  StreamColumns columns;
  std::array<std::size_t, 4> places{
      std::min(lower.find("rate"), lower.find("bandwidth")),
      std::min({lower.find("av"), lower.find("rms"), lower.find("mean")}), lower.find("min"),
      lower.rfind("max")};
  bool timed = false;
  std::size_t end = 0;
  for (const std::string& word : split_tokens(line, " \t|,;\"()[]")) {
    const std::size_t at = line.find(word, end);
    end = at + word.size();
    const Unit unit = find_measure_unit(split_label(word));
    if (unit.kind == Kind::rate) {
      columns.scales[0] = unit.scale;
      places[0] = at;
    } else if (unit.kind == Kind::time) {
      // The first holds for the times that name none.
      std::size_t own = 0;
      for (std::size_t i = 1; i < 4; ++i) {
        if (!timed) columns.scales[i] = unit.scale;
        if (places[i] <= at && (own == 0 || places[i] > places[own])) own = i;
      }
      if (own > 0) columns.scales[own] = unit.scale;
      timed = true;
    } else if (word.contains("/") ||
               (at > 0 && (line[at - 1] == '(' || line[at - 1] == '[') &&
                !is_one_of(text::lower(word), {"min", "max", "avg", "mean", "best"}))) {
      columns.unknown_unit = word;
    }
  }
  if (places[0] == std::string::npos) return {};
  for (std::size_t i = 0; i < 4; ++i) {
    columns.order[i] = static_cast<std::size_t>(
        std::ranges::count_if(places, [&](std::size_t place) { return place < places[i]; }));
  }
  return columns;
}

}  // namespace pintick::tools::read
