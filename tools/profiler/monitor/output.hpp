#pragma once

#include <string>
#include <vector>

#include "pintick/base/named.hpp"
#include "pintick/records/report.hpp"
#include "pintick/region/process_start.hpp"
#include "pintick/report/trace.hpp"

namespace pintick::profiler {

// Writes a line to the standard error of `pintick run`.
void log_message(const std::string& message);

// Where one process's reports go, by its variables.
class Output {
 public:
  // A relative path starts from `directory`.
  Output(const Tags& variables, const std::string& directory);

  // Whether reports go to a file of their own, which a later one can replace.
  bool is_result_file() const { return is_result_file_; }
  const std::string& get_path() const { return path_; }
  bool has_trace() const { return !trace_path_.empty(); }

  // `suffix` goes before the file's extension. If the file cannot be written, the report goes to
  // standard error. If that is closed, the report of a failed run goes to a file in the directory.
  void write(const Report& report, const std::string& suffix) const;

  // These three do nothing unless is_result_file(), and print nothing.
  void replace(const Report& report, const std::string& suffix) const;
  void remove(const std::string& suffix) const;
  void remove_rank_files(int first_rank) const;

  void remove_trace() const;
  // Returns what the report should say about the trace.
  Findings write_trace(const std::vector<report_detail::RankTrace>& ranks,
                       const std::string& suffix) const;

 private:
  region_detail::ProcessStart start_;
  std::string path_;
  std::string trace_path_;
  std::string requested_format_;
  bool is_result_file_ = false;
};

// Records the streams that the monitor was started with. Call it once they are in place.
void record_streams();

}  // namespace pintick::profiler
