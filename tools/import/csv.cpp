#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "import/limits.hpp"
#include "import/migration.hpp"
#include "import/reader.hpp"
#include "import/text/cells.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/records/series.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

// The points of a file written with --format csv.
namespace pintick::tools::read {
namespace {

bool is_pintick_csv(std::string_view input) {
  return input.substr(0, 64).contains("record,name,label,x_name,x,unit,value,low,high");
}

// Reads the tags and the description, and returns whether there was a description.
bool read_details(const std::string& details, Series& series) {
  constexpr std::size_t max_tags = 32;
  bool has_description = false;
  for (const std::string& entry : split_tokens(details, ";")) {
    const auto equals = entry.find('=');
    if (equals == std::string::npos) continue;
    const std::string key = text::trim(entry.substr(0, equals));
    const std::string value = entry.substr(equals + 1);
    const std::string prefix = "description.";
    if (!key.starts_with(prefix)) {
      if (series.tags.size() < max_tags) series.tags.set(key, value);
      continue;
    }
    has_description = true;
    const auto fill = [&](const char* field_name, auto& field) {
      using Field = std::decay_t<decltype(field)>;
      if (key != prefix + field_name) return;
      if constexpr (std::is_enum_v<Field>) {
        field = from_name<Field>(value).value_or(field);
      } else {
        field = value;
      }
    };
    Description::fields(series.description, fill);
  }
  return has_description;
}

std::vector<Series> parse_csv_series(std::string_view input) {
  std::vector<Series> all;
  std::string previous;
  std::size_t points = 0;
  for (std::size_t line = 1; !input.empty(); ++line) {
    const std::string_view row = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(row.size() + 1, input.size()));
    if (row.substr(0, 6) != "point," || row.size() > max_line_length) continue;
    std::vector<std::string> fields = split_fields(row, ',');
    fields.resize(10);
    const auto number = [&](std::size_t i) {
      char* end = nullptr;
      const double value = std::strtod(fields[i].c_str(), &end);
      if (*end == '\0') return fields[i].empty() ? std::nan("") : value;
      throw make_line_error(line,
                            text::quoted(fields[i]) + " is not a number; correct or empty it");
    };
    Point point{number(4), number(6), number(7), number(8), fields[2]};
    point.interval = infer_interval_kind(point);
    const std::string key =
        tools::format("{}\n{}\n{}\n{}", fields[1], fields[3], fields[5], fields[9]);
    if (key != previous) {
      all.push_back({fields[1], fields[3], fields[5]});
      const bool has_description = read_details(fields[9], all.back());
      migrate_series(all.back(), has_description, true);
    }
    previous = key;
    all.back().points.push_back(point);
    check_limit(all.size(), max_series, "series");
    check_limit(++points * 4, max_cells, "cells");
  }
  if (all.empty()) throw Error("this CSV holds no curve; save the result with --format json");
  return all;
}

Report parse_csv(std::string_view input, const ReadOptions& options) {
  parse_unit_option(options.unit);  // The file names its units, but a malformed option is an error.
  Report report;
  report.series = parse_csv_series(input);
  return report;
}

}  // namespace

constinit const Reader csv_reader{is_pintick_csv, parse_csv};

}  // namespace pintick::tools::read
