#include "import/text/cells.hpp"

#include <cstdlib>

#include "pintick/base/text.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read {
namespace {

// How many characters at the start of `word` look like a number.
std::size_t get_number_length(std::string_view word) {
  const auto digit_at = [&](std::size_t i) { return i < word.size() && is_digit(word[i]); };
  std::size_t at = !word.empty() && (word[0] == '+' || word[0] == '-') ? 1 : 0;
  if (!digit_at(at) && !(digit_at(at + 1) && word[at] == '.')) return 0;
  while (at < word.size()) {
    const bool mark = (word[at] == '.' || word[at] == ',') && digit_at(at + 1);
    const bool group = std::string_view(" '_").contains(word.substr(at, 1)) && digit_at(at + 1) &&
                       digit_at(at + 2) && digit_at(at + 3) && !digit_at(at + 4);
    if (!digit_at(at) && !mark && !group) break;
    ++at;
  }
  if (at + 1 == word.size() && word[at] == '.') return word.size();
  if (at < word.size() && (word[at] == 'e' || word[at] == 'E')) {
    std::size_t end = at + 1;
    if (end < word.size() && (word[end] == '+' || word[end] == '-')) ++end;
    while (digit_at(end)) at = ++end;
  }
  return at;
}

// The length of the ditto mark that is the first field of `rest`, as typed or as a spreadsheet
// quotes it. 0 for any other field. A mark that opens a cell has a partner that does not start one.
std::size_t get_ditto_length(std::string_view rest, char separator) {
  const auto ends_at = [&](std::size_t at) { return at == rest.size() || rest[at] == separator; };
  if (rest.substr(0, 4) == R"("""")" && ends_at(4)) return 4;
  const auto close = rest.find('"', 1);
  // A lone comma may be quoted, but nobody quotes a lone tab.
  if (!ends_at(1) || (close == 2 && separator != '\t')) return 0;
  return close == std::string_view::npos || rest[close - 1] == separator ? 1 : 0;
}

}  // namespace

std::optional<double> parse_grouped_number(std::string_view digits, char decimal) {
  std::string plain;
  bool fraction = false;
  bool grouped = false;
  std::size_t run = 0;  // Digits since the last mark.
  for (const char c : digits) {
    if (c == 'e' || c == 'E' || c == decimal) {
      if (c == decimal && fraction) return {};
      if (grouped && !fraction && run != 3) return {};
      fraction = true;
      plain += c == decimal ? '.' : c;
    } else if (is_digit(c) || c == '+' || c == '-') {
      run += is_digit(c) ? 1 : 0;
      plain += c;
    } else {
      if (fraction || (grouped ? run != 3 : run > 3 || run == 0 || plain[0] == '0')) return {};
      grouped = true;
      run = 0;
    }
  }
  if (grouped && !fraction && run != 3) return {};
  return std::strtod(plain.c_str(), nullptr);
}

std::size_t count_decimals(std::string_view digits) {
  const auto mark = digits.find_last_of(".,");
  return mark == std::string_view::npos ? 0 : digits.size() - mark - 1;
}

int parse_count(const std::string& word) {
  const long value = std::strtol(word.c_str(), nullptr, 10);
  return value > 0 && value < 1'000'000'000 ? static_cast<int>(value) : 0;
}

Cell make_cell(std::string_view raw) {
  // Markdown's emphasis, and the marks by which spreadsheets keep a number as text.
  const auto first = raw.find_first_not_of(" \t*`'=\"~");
  if (first == std::string_view::npos) return {"", false, {}, raw == "\""};
  const std::string_view word = raw.substr(first, raw.find_last_not_of(" \t*`'\"") - first + 1);
  const std::size_t length = get_number_length(word);
  const std::string_view digits = word.substr(0, length);
  if (length == 0) return {std::string(word)};
  const bool plain = digits.find_first_not_of("0123456789") == std::string_view::npos;
  if (!plain && !parse_grouped_number(digits, '.') && !parse_grouped_number(digits, ','))
    return {std::string(word)};
  if (length == word.size()) return {std::string(digits), true};
  const Unit unit = parse_cell_unit(text::trim(std::string(word.substr(length))));
  return unit ? Cell{std::string(digits), true, unit} : Cell{std::string(word)};
}

std::vector<std::string> split_fields(std::string_view line, char separator) {
  if (separator == '|' && !line.empty() && line[0] == '|') line.remove_prefix(1);
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const bool starts = c == '"' && !quoted && (at == 0 || line[at - 1] == separator);
    if (const std::size_t ditto = starts ? get_ditto_length(line.substr(at), separator) : 0) {
      fields.back() = "\"";
      at += ditto - 1;
    } else if (c == '"') {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  for (std::string& field : fields) field = text::trim(field);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

bool is_filler(const Cell& cell) {
  return !cell.numeric && is_one_of(cell.text, {"", "-", "--", ":", "->", "-->", ">", "@", "in",
                                                "at", "to", "\xE2\x80\x93", "\xE2\x86\x92"});
}

Cells split_words(std::string_view line) {
  Cells cells;
  for (std::string& word : split_tokens(line)) {
    // A log line can start right after a figure.
    if (const auto log = word.find('['); is_digit(word[0]) && log != std::string::npos) {
      cells.push_back(make_cell(word.substr(0, log)));
      cells.push_back({word.substr(log)});
      continue;
    }
    if (word.size() > 1 && word.back() == ':') word.pop_back();
    if (!cells.empty() && cells.back().numeric && !cells.back().unit && !is_digit(word[0])) {
      cells.back().unit = parse_cell_unit(word.substr(0, word.find_last_not_of(",.;\"*`") + 1));
      if (cells.back().unit) continue;
    }
    cells.push_back(make_cell(word));
  }
  return cells;
}

Cells split_cells(std::string_view line, char separator) {
  if (separator == ' ') return split_words(line);
  Cells cells;
  for (const std::string& field : split_fields(line, separator)) cells.push_back(make_cell(field));
  return cells;
}

std::size_t count_numbers(const Cells& cells) {
  std::size_t count = 0;
  for (const Cell& cell : cells) count += cell.numeric ? 1 : 0;
  return count;
}

}  // namespace pintick::tools::read
