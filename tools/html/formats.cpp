#include "html/formats.hpp"

#include "html/page.hpp"
#include "pintick/base/text.hpp"
#include "pintick/report/csv.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/text.hpp"
#include "profiles/export.hpp"

namespace pintick::tools {

std::vector<std::string> list_formats(bool with_stacks) {
  if (with_stacks) return {"text", "json", "csv", "html", "folded", "pprof"};
  return {"text", "json", "csv", "html"};
}

std::string choose_format(const std::string& requested, const std::string& path) {
  if (!requested.empty()) return text::lower(requested);
  for (const std::string& format : list_formats(true)) {
    if (text::lower(path).ends_with('.' + format)) return format;
  }
  return "text";
}

std::string render_report(Report report, const std::string& format) {
  if (format == "json") return to_json(report);
  if (format == "csv") return to_csv(report);
  if (format == "html") return to_html(std::move(report));
  if (format == "folded") return to_folded(report);
  if (format == "pprof") return to_pprof(report);
  return to_text(report);
}

}  // namespace pintick::tools
