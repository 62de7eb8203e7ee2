#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

namespace pintick::tools {

// A PCRE2 regular expression over bytes. `.` also matches a newline, `$` only the end of the
// subject, and `\<` and `\>` the start and end of a word, as for grep -E.
class Pattern {
 public:
  enum class Case { sensitive, insensitive };

  // An empty `source` matches nothing. Throws Error for a malformed one.
  explicit Pattern(std::string_view source = "", Case letter_case = Case::sensitive);

  explicit operator bool() const { return code_ != nullptr; }
  bool has_group() const;

  // The text of the first capture group, or of the whole match if that group is unset. Throws Error
  // if matching exceeds PCRE2's backtracking limit.
  std::optional<std::string> find(std::string_view subject) const;

 private:
  std::string source_;
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace pintick::tools
