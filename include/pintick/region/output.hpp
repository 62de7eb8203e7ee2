#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"
#include "pintick/region/registry.hpp"
#include "pintick/report/trace.hpp"

// Where reports of regions go. Nothing here may stop the application or write to its files.
namespace pintick::region_detail {

// The thread that saves at a signal, which may have stopped the program in the middle of a line.
inline thread_local bool interrupts_program = false;

void log_error(const std::string& message);

// "out.json" and ".rank3" give "out.rank3.json".
std::string insert_suffix(std::string path, const std::string& suffix);

// For a process that has no rank, or one that another process of the job has too.
std::string make_process_suffix(const Registry& registry);

// False if `stream` is closed, or if the program's own files may need the space.
bool append_if_space(int stream, const std::string& content);

// `suffix` keeps the files of different ranks apart. They share a stream as it is. Throws Error.
void write_output(const ProcessStart& at_start, const std::string& path, std::string suffix,
                  const std::string& content);

void write_region_report(const Registry& registry, const Report& report, const std::string& suffix);

// Returns what the report should say about the trace.
Findings write_trace(const Registry& registry, const std::vector<report_detail::RankTrace>& ranks,
                     const std::string& suffix);

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/output.ipp"
#endif
