#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "pintick/base/error.hpp"
#include "support/format.hpp"

// These keep any input but rank files within seconds and 2 GB. docs/report.md states them.
namespace pintick::tools::read {

inline constexpr std::size_t max_input_bytes = std::size_t{64} << 20;
// The files of a profiled job's ranks count against this instead. 4,096 of them take a quarter.
inline constexpr std::size_t max_rank_file_bytes = std::size_t{2} << 30;
// The OUTCAR of a long molecular dynamics run has a few GiB.
inline constexpr std::uintmax_t max_streamed_file_bytes = std::uintmax_t{8} << 30;

inline constexpr std::size_t max_line_length = 4096;  // Longer ones are no part of a table.
inline constexpr std::size_t max_row_width = 64;
inline constexpr std::size_t max_lines = 2'000'000;
inline constexpr std::size_t max_text_lines = 400'000;  // Each is weighed as a header.
inline constexpr std::size_t max_header_length = 1024;
inline constexpr std::size_t max_cells = 4'000'000;
inline constexpr std::size_t max_tables = 100'000;
inline constexpr std::size_t max_series = 200'000;

inline constexpr std::size_t max_listed_threads = 500'000;
inline constexpr std::size_t max_listed_cpus = 20'000'000;
inline constexpr std::size_t max_listed_masks = 2048;  // The rules compare each with each.

inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_values = 12'000'000;
inline constexpr std::size_t max_json_objects = 1'500'000;
inline constexpr std::size_t max_json_fields = 256;  // In one object.

inline Error make_limit_error(const std::string& limit) {
  return Error("it is past the limit of " + limit + "; split it into smaller files");
}

// `groups` names what is counted.
inline void check_limit(std::size_t count, std::size_t limit, const char* groups) {
  if (count > limit) throw make_limit_error(tools::format("{} {}", limit, groups));
}

inline Error make_line_error(std::size_t line, const std::string& message) {
  return Error(tools::format("line {}: {}", line, message));
}

}  // namespace pintick::tools::read
