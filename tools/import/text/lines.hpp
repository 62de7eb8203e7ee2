#pragma once

#include <functional>
#include <string>
#include <string_view>

// Splits text into lines, and strips what mail programs, launchers and loggers add to them.
namespace pintick::tools::read {

// One line as it stands in the file, without its ending.
struct RawLine {
  std::string_view text;
  std::size_t number = 0;
  bool terminated = true;  // False for a last line with no newline, which may be cut short.
};

// Visits each line that could be part of a table. Lines end in LF, CR or both.
void for_each_line(std::string_view input, const std::function<void(const RawLine&)>& visit);

struct Line {
  std::string text;
  std::string label;  // A leading "0:" or "node1:". Some tables put their first column there.
};

// Drops terminal colours and Markdown's escapes, and spells a few look-alike characters in ASCII.
std::string normalise_characters(std::string_view raw);

Line strip_prefixes(std::string_view raw);

// Any other prefix shows on the lines that a benchmark starts with '#', and is as many words long
// on the lines after them.
class LearnedPrefix {
 public:
  void strip(std::string& line);

 private:
  std::size_t words_ = 0;
  bool numeric_ = false;
};

}  // namespace pintick::tools::read
