#pragma once

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/report/file_content.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string format_for_path(const Report& report, const std::string& path,
                                           const Writers& write) {
  const std::string name = text::lower(path);
  if (name.ends_with(".html") || name.ends_with(".htm")) {
    throw Error("cannot save " + text::quoted(path) +
                ": the library does not write HTML; save FILE.json, then run: pintick report "
                "FILE.json --output " +
                text::shell_word(text::printable(path)) +
                (name.ends_with(".htm") ? " --format html" : ""));
  }
  if (!report.root) return "";
  return name.ends_with(".json")  ? write.json(report)
         : name.ends_with(".csv") ? write.csv(report)
                                  : write.text(report);
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
