#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "pintick/records/report.hpp"

namespace pintick::tools {

// What the user knows about the files and they may not say themselves. Empty for nothing.
struct ReadOptions {
  std::string path{};  // "inter" or "intra".
  std::string unit{};  // Of the columns that name none.
};

// Each of these throws an Error that names the cause, but not the file.
// pintick's JSON.
Report parse_result(std::string_view json);
// Another tool's tables or placement listing. `unit` is as in ReadOptions.
Report parse_tables(std::string_view input, const std::string& unit = "");
// Any format, with the reader that matches `content`.
Report parse(std::string content, const ReadOptions& options = {});

struct Input {
  std::string name;  // As messages show it.
  Report report;
};

// Reads the files of one command, which share one limit of size.
class FileReader {
 public:
  explicit FileReader(ReadOptions options = {}) : options_(std::move(options)) {}
  // "-" is standard input. Throws an Error that names the file and the cause.
  Input read(const std::string& file);

 private:
  ReadOptions options_;
  std::size_t bytes_read_ = 0;
  std::size_t rank_bytes_read_ = 0;
};

}  // namespace pintick::tools
