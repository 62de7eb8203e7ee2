#pragma once

#include <cstdio>
#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/comparison.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/result.hpp"
#include "pintick/report/comparison_text.hpp"
#include "pintick/report/file_content.hpp"
#include "pintick/report/text.hpp"

namespace pintick::report_detail {

Writers get_default_writers();

// A conversion, so that a program's own generic save or to_json is a better match than ours.
struct Converted {
  template <class Record>
    requires requires(const Record& record) { to_report(record); }
  Converted(const Record& record) : report(to_report(record)) {}
  Report report;
};

}  // namespace pintick::report_detail

namespace pintick {

// The extension selects the format: .json, .csv, or else text. Throws Error if the file cannot be
// written, and on every rank for .html. A report without a launch is saved with this process's.
void save(const Report& report, const std::string& path);

// Writes the report as text, if it is `root`, and flushes the stream.
void print(const Report& report, std::FILE* stream = stdout);

// The same for all that to_report takes: a Result, a Comparison or a Plan.
void save(const report_detail::Converted& record, const std::string& path);
void print(const report_detail::Converted& record, std::FILE* stream = stdout);
// The text that print writes.
std::string to_text(const report_detail::Converted& record, const TextStyle& style = {});
// The text that save writes to a .json file, but without the launch.
std::string to_json(const report_detail::Converted& record);
// The text that save writes to a .csv file.
std::string to_csv(const report_detail::Converted& record);

// Programs with a generic save or print of their own rely on these being the better match.
void save(const Result& result, const std::string& path);
void print(const Result& result, std::FILE* stream = stdout);
void print(const Comparison& comparison, std::FILE* stream = stdout);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/output.ipp"
#endif
