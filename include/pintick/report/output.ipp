#pragma once

#include "pintick/base/error.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/launch/launch_record.hpp"
#include "pintick/report/csv.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/output.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE Writers get_default_writers() { return {format_plain_text, to_json, to_csv}; }

inline void put_text(const std::string& text, std::FILE* stream) {
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

}  // namespace pintick::report_detail

namespace pintick {

PINTICK_INLINE void save(const Report& report, const std::string& path) {
  Report stamped = report;
  if (report.root && !report.launch) stamped.launch = launch_record(report);
  const std::string content =
      report_detail::format_for_path(stamped, path, report_detail::get_default_writers());
  if (report.root) write_report(path, content);
}

PINTICK_INLINE void print(const Report& report, std::FILE* stream) {
  if (report.root) report_detail::put_text(to_text(report), stream);
}

PINTICK_INLINE void save(const report_detail::Converted& record, const std::string& path) {
  pintick::save(record.report, path);
}

PINTICK_INLINE void print(const report_detail::Converted& record, std::FILE* stream) {
  pintick::print(record.report, stream);
}

PINTICK_INLINE std::string to_text(const report_detail::Converted& record, const TextStyle& style) {
  return pintick::to_text(record.report, style);
}

PINTICK_INLINE std::string to_json(const report_detail::Converted& record) {
  return pintick::to_json(record.report);
}

PINTICK_INLINE std::string to_csv(const report_detail::Converted& record) {
  return pintick::to_csv(record.report);
}

PINTICK_INLINE void save(const Result& result, const std::string& path) {
  pintick::save(to_report(result), path);
}

PINTICK_INLINE void print(const Result& result, std::FILE* stream) {
  if (result.root) report_detail::put_text(report_detail::format_single_result(result), stream);
}

PINTICK_INLINE void print(const Comparison& comparison, std::FILE* stream) {
  pintick::print(to_report(comparison), stream);
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
