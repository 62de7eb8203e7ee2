#include "import/text/lines.hpp"

#include <algorithm>

#include "import/limits.hpp"
#include "import/text/unit.hpp"
#include "pintick/base/text.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read {
namespace {

// A spreadsheet quotes a cell that holds a line break. Gives the end of the row if the line that
// ends at `end` stops within such a cell. A stray quotation mark in prose must swallow no table, so
// the cell has to stand beside a separator. Two that are each alone in a cell are ditto marks.
std::size_t find_row_end(std::string_view input, std::size_t end) {
  constexpr std::string_view separators = ",;\t";
  const auto separator_at = [&](std::size_t at) {
    return at < input.size() && separators.find(input[at]) != std::string_view::npos;
  };
  for (std::size_t open = input.substr(0, end).find('"'); open < end;) {
    std::size_t close = input.find('"', open + 1);
    while (close < max_line_length && input.substr(close, 2) == "\"\"")
      close = input.find('"', close + 2);
    if (close >= max_line_length) break;
    if (close > end) {
      const std::size_t next = std::min(input.find_first_of("\r\n", close), input.size());
      const bool follows_cell = open > 0 && separator_at(open - 1);
      const bool dittos =
          (open + 1 == end || separator_at(open + 1)) &&
          (separator_at(close - 1) || input[close - 1] == '\n' || input[close - 1] == '\r');
      if (dittos || !(follows_cell || open == 0) ||
          !(separator_at(close + 1) || (follows_cell && close + 1 == next))) {
        break;
      }
      end = next;
    }
    open = input.substr(0, end).find('"', close + 1);
  }
  return end;
}

// U+FF01 to U+FF5E, which East Asian keyboards type for ASCII's signs and digits. Otherwise 0.
char convert_full_width(std::string_view text) {
  constexpr char32_t full_width_offset = 0xFEE0;
  if (!text.starts_with('\xEF')) return 0;  // The lead byte of that block.
  const char32_t ascii = decode_utf8(text.substr(0, 3))[0] - full_width_offset;
  return ascii >= ' ' && ascii <= '~' ? static_cast<char>(ascii) : '\0';
}

// Whether `text` starts like `shape`, in which 9 stands for any digit.
bool matches_digit_mask(std::string_view text, std::string_view shape) {
  if (text.size() < shape.size()) return false;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == '9' ? !is_digit(text[i]) : shape[i] != text[i]) return false;
  }
  return true;
}

std::size_t get_timestamp_length(std::string_view line) {
  const auto stamp_end = [&](std::size_t from) {
    return std::min(line.find_first_not_of("0123456789:.+-/TZ", from), line.size());
  };
  for (const char* shape : {"9999-99-99", "9999/99/99", "99/99/99", "99:99:99"}) {
    if (!matches_digit_mask(line, shape)) continue;
    std::size_t end = stamp_end(0);
    if (matches_digit_mask(line.substr(end), ",999 ")) end += 4;
    // Followed by a separator, it is a column of the table.
    return end == line.size() || line[end] == ' ' || line[end] == '[' ? end : 0;
  }
  // "Mon Feb 19 15:13:08 2018", and syslog's "Feb 19 15:13:08".
  if (line.size() < 15 || !is_letter(line[0]) || line[3] != ' ') return 0;
  if (matches_digit_mask(line.substr(10), " 99:99:99 9999")) return 24;
  return matches_digit_mask(line.substr(6), " 99:99:99") ? stamp_end(7) : 0;
}

// Open MPI's "[1,0]<stdout>:" also lands inside a line that was written in two parts.
void drop_stream_tags(std::string& line) {
  for (const std::string_view tag : {"<stdout>", "<stderr>"}) {
    for (auto at = line.find(tag); at != std::string::npos; at = line.find(tag, at)) {
      std::size_t end = at + tag.size();
      if (end < line.size() && line[end] == ':') ++end;
      while (at > 0 && line[at - 1] == ']' && line.rfind('[', at - 1) != std::string::npos) {
        at = line.rfind('[', at - 1);
      }
      if (at >= 24 && get_timestamp_length(std::string_view(line).substr(at - 24)) == 24) at -= 24;
      line.replace(at, end - at, " ");
    }
  }
}

}  // namespace

void for_each_line(std::string_view input, const std::function<void(const RawLine&)>& visit) {
  for (const char ending : {'\n', '\r'}) {
    const auto lines = static_cast<std::size_t>(std::count(input.begin(), input.end(), ending));
    check_limit(lines, max_lines, "lines");
  }
  for (std::size_t number = 1; !input.empty(); ++number) {
    std::size_t end = 0;
    while (end < input.size() && input[end] != '\n' && input[end] != '\r') ++end;
    const std::size_t first_end = end;
    if (end <= max_line_length) end = find_row_end(input.substr(0, max_line_length + 1), end);
    if (end > 0 && end <= max_line_length)
      visit(RawLine{input.substr(0, end), number, end < input.size()});
    number += static_cast<std::size_t>(std::count(&input[0] + first_end, &input[0] + end, '\n'));
    input.remove_prefix(std::min(input.size(), end + (input.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
}

std::string normalise_characters(std::string_view raw) {
  struct Replacement {
    std::string_view from;
    std::string_view to;
  };
  static constexpr Replacement replacements[] = {{"\xC2\xA0", " "},
                                                 {"\xE2\x80\xAF", " "},
                                                 {"\xE2\x80\x89", " "},
                                                 {"\xE3\x80\x80", " "},
                                                 {"\xC2\xB5", "u"},
                                                 {"\xCE\xBC", "u"},
                                                 {"\xCE\x9C", "u"},
                                                 {"\xEF\xBB\xBF", ""},
                                                 {"\xE2\x80\x8B", ""},
                                                 {"\xE2\x94\x82", "|"},
                                                 {"\xE2\x80\x99", "'"},
                                                 {"\xE2\x88\x92", "-"},
                                                 {"&gt;", ">"},
                                                 {"&lt;", "<"},
                                                 {"&nbsp;", " "},
                                                 {"<br>", ""},
                                                 {"\\#", "#"},
                                                 {"\\_", "_"},
                                                 {"\\[", "["},
                                                 {"\\]", "]"},
                                                 {"\r\n", " "},
                                                 {"\n", " "},
                                                 {"\r", " "}};
  std::string out;
  out.reserve(raw.size());
  while (!raw.empty()) {
    std::size_t length = 0;
    if (raw.substr(0, 2) == "\x1B[") {
      length = std::min(raw.find_first_not_of("0123456789;", 2), raw.size() - 1) + 1;
    } else if (const char ascii = convert_full_width(raw)) {
      length = 3;
      out += ascii;
    } else if (raw[0] == '&' || raw[0] == '<' || raw[0] == '\\' || raw[0] == '\n' ||
               raw[0] == '\r' || (raw[0] & 0x80) != 0) {
      for (const Replacement& swap : replacements) {
        if (raw.substr(0, swap.from.size()) != swap.from) continue;
        length = swap.from.size();
        out += swap.to;
      }
    }
    if (length == 0) out += raw[0];
    raw.remove_prefix(length == 0 ? 1 : length);
  }
  return out;
}

Line strip_prefixes(std::string_view raw) {
  std::string whole = normalise_characters(raw);
  drop_stream_tags(whole);
  std::string_view rest = whole;
  Line line;
  for (bool stamped = false;;) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t>"), rest.size()));
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
    std::size_t length = get_timestamp_length(rest);
    stamped = stamped || length > 0;
    const bool bullet = is_one_of(word, {"-", "*", "\xE2\x80\xA2"});
    const bool logger_field = stamped && is_one_of(word, {"INFO", "DEBUG", "stdout", "F", "|"});
    if (length == 0 && !rest.empty() && rest[0] == '[' && rest.contains("]")) {
      length = rest.find(']') + 1;
      if (parse_unit(std::string(rest.substr(1, length - 2)))) break;
      if (rest.substr(length, 1) == ":") ++length;
    } else if (length == 0 && (bullet || logger_field)) {
      length = word.size();
    } else if (length == 0 && word.size() > 1 && word.back() == ':' && word[0] != '#' &&
               rest.find_first_not_of(" \t", word.size()) != std::string_view::npos) {
      // "16ranks:" and "4K:" start a row.
      if (is_digit(word[0]) && is_letter(word[word.size() - 2])) break;
      line.label = word.substr(0, word.size() - 1);
      length = word.size();
    }
    if (length == 0) break;
    rest.remove_prefix(length);
  }
  line.text = text::trim(std::string(rest));
  return line;
}

void LearnedPrefix::strip(std::string& line) {
  for (const char* mark : {"# OSU", "# Size", "#---", "# Benchmarking", "#bytes  "}) {
    const auto at = line.find(mark);
    if (at == std::string::npos || (at > 0 && !is_blank(line[at - 1]))) continue;
    const auto words = split_tokens(std::string_view(line).substr(0, at));
    if (words.size() == 1 && is_one_of(words[0], {"Group", "#", "|"})) break;
    words_ = words.size();
    numeric_ = words_ > 0 && is_digit(line[0]);
    line.erase(0, at);
    return;
  }
  if (words_ == 0 || line.empty() || line[0] == '#' || is_digit(line[0]) != numeric_) return;
  std::size_t at = 0;
  for (std::size_t i = 0; i < words_; ++i) {
    at = line.find_first_not_of(" \t", line.find_first_of(" \t", at));
  }
  line.erase(0, at);
}

}  // namespace pintick::tools::read
