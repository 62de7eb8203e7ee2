#include "support/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <cstdint>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

Error make_pattern_error(const std::string& source, int error_code, const char* remedy) {
  char cause[256];
  pcre2_get_error_message(error_code, reinterpret_cast<PCRE2_UCHAR*>(cause), sizeof cause);
  return Error(
      tools::format("cannot use the pattern {}: {}; {}", text::quoted(source), cause, remedy));
}

// PCRE2 would take \< and \> for literal characters.
std::string translate_word_anchors(std::string_view source) {
  std::string translated;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, source[0] == '\\' ? 2 : 1);
    translated += token == "\\<" ? "[[:<:]]" : token == "\\>" ? "[[:>:]]" : token;
    source.remove_prefix(token.size());
  }
  return translated;
}

}  // namespace

Pattern::Pattern(std::string_view source, Case letter_case) : source_(source) {
  if (source.empty()) return;
  const std::string translated = translate_word_anchors(source);
  const std::uint32_t options =
      PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | (letter_case == Case::insensitive ? PCRE2_CASELESS : 0);
  int error_code = 0;
  PCRE2_SIZE error_offset = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translated.data()),
                                   translated.size(), options, &error_code, &error_offset, nullptr);
  if (!code) throw make_pattern_error(source_, error_code, "write it as for grep -P");
  code_.reset(code, pcre2_code_free);
}

bool Pattern::has_group() const {
  std::uint32_t group_count = 0;
  if (code_) pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &group_count);
  return group_count > 0;
}

std::optional<std::string> Pattern::find(std::string_view subject) const {
  if (!code_) return {};
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  const int pair_count = pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(subject.data()),
                                     subject.size(), 0, 0, match.get(), nullptr);
  if (pair_count == PCRE2_ERROR_NOMATCH) return {};
  if (pair_count < 0) throw make_pattern_error(source_, pair_count, "avoid nested repetition");
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(match.get());
  if (pair_count > 1 && offsets[2] != PCRE2_UNSET) offsets += 2;
  return std::string(subject.substr(offsets[0], offsets[1] - offsets[0]));
}

}  // namespace pintick::tools
