#pragma once

#include <cstddef>

#include "pintick/base/enum_names.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/report/page_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

// A command between backticks is there to be pasted, so it is never broken, however long.
inline std::string format_advice(const std::string& advice) {
  const std::string paragraph = text::printable("  try: " + advice);
  std::vector<std::string> words(1);
  bool in_command = false;
  for (std::size_t i = 0; i < paragraph.size(); ++i) {
    const char c = paragraph[i];
    if (c == '`') in_command = !in_command && paragraph.find('`', i + 1) != std::string::npos;
    if (c == ' ' && !in_command) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return base_detail::fill_lines(words, "    ");
}

inline std::string format_findings(const Findings& findings) {
  std::string out;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const Finding& finding : findings) {
      if (finding.severity != severity) continue;
      out += text::wrap(name(severity) + (" [" + finding.id + "] ") + finding.message, "    ");
      if (!finding.cause.empty()) out += text::wrap("  likely: " + finding.cause, "    ");
      if (!finding.advice.empty()) out += format_advice(finding.advice);
    }
  }
  return out;
}

inline std::string format_heading(const records_detail::About& about) {
  std::string out;
  for (const std::string& line : {about.title, about.verdict}) {
    if (!line.empty()) out += text::wrap(line, "  ");
  }
  // Never wrapped, so that it can be pasted.
  if (about.exclude && !about.exclude->empty()) {
    out += "--exclude=" + text::shell_word(text::printable(*about.exclude)) + '\n';
  }
  return out;
}

PINTICK_INLINE std::string format_page(const records_detail::About& about,
                                       const std::vector<std::string>& sections,
                                       const Findings& findings, bool findings_first) {
  std::string out = format_heading(about);
  const auto add = [&](const std::string& section) {
    if (!section.empty() && !out.empty()) out += '\n';
    out += section;
  };
  const bool verdict_first = findings_first || !about.verdict.empty();
  if (verdict_first) add(format_findings(findings));
  for (const std::string& section : sections) add(section);
  if (!verdict_first) add(format_findings(findings));
  return out;
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
