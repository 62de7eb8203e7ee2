#include "import/migration.hpp"

#include <cstddef>
#include <optional>
#include <string_view>

#include "import/describe.hpp"
#include "pintick/base/parse.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read {
namespace {

using records_detail::About;
using records_detail::ReportKind;

// 0f3d611 saved no descriptions, and its rules went by a series' name.
void add_description(Series& series, bool may_be_from_library) {
  Description& description = series.description;
  if (series.name == "dgemm with and without one core") description.benchmark = "os-core";
  // A program could mark a sweep over the caches by one of these names.
  const bool is_cache_sweep = may_be_from_library && description.path == MessagePath::unknown &&
                              description.bound_by != BoundBy::memory &&
                              is_one_of(series.name, {"copy", "memory-latency", "stream"});
  guess_description(series);
  if (!is_cache_sweep) return;
  description.operation = Operation::local;
  description.bound_by = BoundBy::memory;
  description.operation_guessed_from = "its name";
}

// The 3 in "pintick regions of rank3 alone".
std::optional<int> parse_rank(std::string_view title) {
  constexpr std::string_view marker = " of rank";
  constexpr int max_rank = 999'999'999;  // Leaves room to add to it.
  const std::size_t position = title.find(marker);
  if (position == std::string_view::npos) return std::nullopt;
  title.remove_prefix(position + marker.size());
  const auto rank = base_detail::consume_integer(title);
  if (!rank || *rank < 0 || *rank > max_rank || !title.starts_with(" alone")) return std::nullopt;
  return static_cast<int>(*rank);
}

// Up to 99f3b71, a report's kind, rank and health were only in its title and its verdict. The title
// of a profile was "pintick regions" in 0f3d611, and in 99f3b71 if the program had regions.
void add_kind(Report& report) {
  About& about = report.about;
  if (about.kind) return;
  if (about.exclude && !about.verdict.empty()) {
    about.kind = ReportKind::survey;
    about.healthy = about.verdict.starts_with("Healthy");
  } else if (report.profile && (about.title.starts_with("pintick regions") ||
                                about.title.starts_with("pintick profile"))) {
    about.kind = report.profile->split.empty() ? ReportKind::regions : ReportKind::profile;
    about.rank = parse_rank(about.title);
  }
}

}  // namespace

IntervalKind infer_interval_kind(const Point& point) {
  // Only the interval of a median has a confidence.
  if (point.confidence.value_or(0) > 0) return IntervalKind::median;
  const bool is_empty = point.low == point.value && point.high == point.value;
  return is_empty ? IntervalKind::none : IntervalKind::unknown;
}

void migrate_series(Series& series, bool has_description, bool may_be_from_library) {
  // 0f3d611 had only tags, and a program may still state facts that way.
  series.description = records_detail::merge_description_tags(series);
  if (!has_description) add_description(series, may_be_from_library);
}

void migrate_report(Report& report, const std::vector<bool>& has_description) {
  // Only the library's measurements come with the loops' own results.
  const bool may_be_from_library = !report.measurements.empty();
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    migrate_series(report.series[i], has_description[i], may_be_from_library);
  }
  add_kind(report);
  for (Report& launch : report.launches) add_kind(launch);
}

}  // namespace pintick::tools::read
