#pragma once

#include <string>

#include "plot/plot.hpp"
#include "study/study.hpp"
#include "support/format.hpp"
#include "tune/summary.hpp"

// Where on the page a series belongs, and what it is called there.
namespace pintick::tools::html {

enum class Topic { tuning, scaling, cores, other };

inline Topic get_topic(const Report& report, const Series& series) {
  if (report.tuning && series.name == tune::ranking_name &&
      series.tags.file == report.about.tuning_file)
    return Topic::tuning;
  if (series.tags.scaling.has_value() || summarises_launches(series)) return Topic::scaling;
  return series.tags.from_cpu.has_value() ? Topic::cores : Topic::other;
}

inline bool is_curve(const Series& series) {
  return !series.tags.joined.empty() || !is_categorical(series);
}

// Series with the same key are drawn to the same scale.
inline std::string make_scale_key(const Series& series) {
  return tools::format("{}\n{}\n{}", series.name, series.x, series.unit);
}

inline const char* get_quantity_name(const Series& series) {
  return series.unit == "s" ? "time" : "rate";
}

inline std::string format_full_title(const Series& series) {
  const Description& what = series.description;
  if (what.path == MessagePath::unknown) return format_series_title(series);
  return format_series_title(series) +
         (what.path == MessagePath::intra ? ", within a host" : ", between hosts") +
         (what.path_guessed_from.empty() ? "" : " (a guess)");
}

}  // namespace pintick::tools::html
