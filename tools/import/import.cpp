#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>

#include "import/import.hpp"
#include "import/limits.hpp"
#include "import/reader.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

// The first that matches reads the input.
constexpr const read::Reader* readers[] = {&read::json_reader, &read::outcar_reader,
                                           &read::espresso_reader, &read::csv_reader,
                                           &read::table_reader};

// Nothing unless the file at `path` starts like a format that can be read as a stream.
std::optional<Report> parse_streamed_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error || path == "-" || size <= read::head_bytes) return {};
  std::ifstream file(path, std::ios::binary);
  std::string head(read::head_bytes, '\0');
  file.read(head.data(), read::head_bytes);
  // A saved result can quote another program's first line.
  if (head.contains("\"pintick/")) return {};
  for (const read::Reader* reader : readers) {
    if (!reader->matches_head || !reader->matches_head(head)) continue;
    if (size > read::max_streamed_file_bytes)
      throw read::make_limit_error(tools::format("{} GiB", read::max_streamed_file_bytes >> 30));
    return reader->parse_stream(head, file);
  }
  return {};
}

std::string read_at_most(const std::string& path, std::size_t limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  std::FILE* file = path == "-" ? stdin : opened.get();
  std::string content;
  char buffer[1 << 16];
  while (file && content.size() <= limit) {
    const std::size_t count = std::fread(buffer, 1, sizeof buffer, file);
    if (count == 0) break;
    content.append(buffer, count);
  }
  if (!file || std::ferror(file) != 0) {
    throw Error(std::string(std::strerror(errno)) +
                "; give a readable file, or - for standard input");
  }
  if (content.size() > limit) {
    throw read::make_limit_error(std::to_string(read::max_input_bytes >> 20) +
                                 " MiB for all files together");
  }
  return content;
}

// A result that was saved from standard output has the launcher's and the scheduler's lines around
// it. Blanks take their place, so that an error still names the right line.
void blank_text_around_json(std::string& content) {
  if (content.find("\"pintick/") == std::string::npos) return;
  const auto first = content.find('{') == 0 ? 0 : content.find("\n{");
  if (first == std::string::npos) return;
  const auto last = content.rfind('}');
  for (std::size_t i = 0; i < content.size(); ++i) {
    const bool outside = i < first || (last != std::string::npos && i > last);
    if (outside && content[i] != '\n') content[i] = ' ';
  }
}

// The user's option replaces what was recorded or guessed.
void override_message_path(Series& series, const std::string& path) {
  if (series.description.bound_by == BoundBy::memory) return;
  records_detail::set_path(series, from_name<MessagePath>(path).value_or(MessagePath::unknown));
  // A series with a path sent messages, which withdraws a guess that it is local.
  series.description = records_detail::merge_description_tags(series);
}

}  // namespace

Report parse(std::string content, const ReadOptions& options) {
  if (content.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string::npos) {
    throw Error("it is empty; check that the run wrote its output there");
  }
  if (content.find('\0') < 8) throw Error("it is binary or UTF-16; save it as UTF-8 text");
  blank_text_around_json(content);
  const auto matches = [&](const read::Reader* reader) { return reader->matches(content); };
  Report report = (*std::ranges::find_if(readers, matches))->parse(content, options);
  if (options.path.empty()) return report;
  for (Series& series : report.series) override_message_path(series, options.path);
  return report;
}

Input FileReader::read(const std::string& file) {
  const std::string name = file == "-" ? "standard input" : text::printable(file);
  try {
    if (auto report = parse_streamed_file(file)) return {name, std::move(*report)};
    std::string content = read_at_most(file, read::max_input_bytes - bytes_read_);
    const std::size_t size = content.size();
    Input input{name, parse(std::move(content), options_)};
    (input.report.about.rank && input.report.profile ? rank_bytes_read_ : bytes_read_) += size;
    read::check_limit(rank_bytes_read_ >> 20, read::max_rank_file_bytes >> 20,
                      "MiB for the files of all ranks");
    return input;
  } catch (const Error& error) {
    throw Error(tools::format("cannot read {}: {}", name, error.what()));
  }
}

}  // namespace pintick::tools
