#pragma once

#include <map>
#include <string>
#include <vector>

#include "import/text/unit.hpp"
#include "pintick/base/text.hpp"
#include "pintick/records/series.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

// Numbers the series that nothing else tells apart, with the tag `run`.
namespace pintick::tools::read {

// A few words of the first line that `other` lacks. Empty if there is none.
inline std::string find_distinguishing_text(const std::string& introduction,
                                            const std::string& other) {
  constexpr std::size_t longest = 24;
  for (std::string line : split_tokens(introduction, "\n")) {
    if (('\n' + other).contains('\n' + line + '\n')) continue;
    for (char& c : line) c = is_letter(c) || is_digit(c) || c == '.' || c == '_' ? c : ' ';
    return text::trim(text::join(split_tokens(line), " ").substr(0, longest));
  }
  return "";
}

// `introductions` has the text before each series. Where it differs, the number is followed by it.
inline void number_runs(std::vector<Series>& all, const std::vector<std::string>& introductions) {
  std::map<std::string, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::string key = tools::format("{}\n{}\n{}", all[i].name, all[i].x, all[i].unit);
    const Tags tags = all[i].tags;
    for (const char* tag : {"ranks", "pairs", "mode", "group", "threads", "array"})
      key += '\n' + tags.get(tag);
    groups[key].push_back(i);
  }
  for (const auto& [key, runs] : groups) {
    for (std::size_t n = 0; runs.size() > 1 && n < runs.size(); ++n) {
      const std::string words =
          find_distinguishing_text(introductions[runs[n]], introductions[runs[n == 0 ? 1 : 0]]);
      all[runs[n]].tags.run = std::to_string(n + 1) + (words.empty() ? "" : " '" + words + '\'');
    }
  }
}

}  // namespace pintick::tools::read
