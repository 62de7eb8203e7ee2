#include "monitor/output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "html/formats.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/region/output.hpp"
#include "pintick/region/read_trace.hpp"
#include "support/format.hpp"

namespace pintick::profiler {
namespace {

region_detail::ProcessStart original_streams;

bool append_to_stderr(const std::string& content) {
  return region_detail::append_if_space(original_streams.original(STDERR_FILENO), content);
}

void remove_regular_file(const std::string& path) {
  struct stat file{};
  if (::access(path.c_str(), W_OK) != 0 || ::stat(path.c_str(), &file) != 0 ||
      !S_ISREG(file.st_mode))
    return;
  const os_detail::WriteTarget target(path);
  if (!target.is_stream) ::unlink(target.path.c_str());
}

}  // namespace

void record_streams() { original_streams.record(); }

void log_message(const std::string& message) { append_to_stderr("pintick: " + message + '\n'); }

Output::Output(const Tags& variables, const std::string& directory)
    : start_(original_streams),
      path_(variables.get("PINTICK_OUTPUT")),
      trace_path_(variables.get("PINTICK_TRACE")),
      requested_format_(variables.get("PINTICK_FORMAT")) {
  start_.directory[directory.copy(start_.directory, sizeof start_.directory - 1)] = '\0';
  if (path_.empty()) return;
  if (!path_.starts_with('/')) path_ = directory + '/' + path_;
  // Any other file may be a log, and finding that out is slow.
  struct stat file{};
  is_result_file_ = tools::choose_format("", path_) != "text" &&
                    (::stat(path_.c_str(), &file) != 0 || S_ISREG(file.st_mode));
}

void Output::write(const Report& report, const std::string& suffix) const {
  std::string format = tools::choose_format(requested_format_, path_);
  try {
    if (!path_.empty())
      return region_detail::write_output(start_, path_, suffix,
                                         tools::render_report(report, format));
  } catch (const Error& error) {
    log_message(error.what() + std::string(". The report follows here instead."));
  }
  format = tools::choose_format(requested_format_, "");
  if (append_to_stderr(tools::render_report(
          report, format == "pprof" && ::isatty(STDERR_FILENO) != 0 ? "text" : format)) ||
      report.about.ending.empty()) {
    return;
  }
  try {
    region_detail::write_output(
        start_, tools::format("pintick-profile.{}.{}.json", os_detail::host_name(), ::getpid()), "",
        tools::render_report(report, "json"));
  } catch (const Error&) {
    // No stream is left for a message.
  }
}

void Output::replace(const Report& report, const std::string& suffix) const {
  try {
    if (is_result_file_)
      region_detail::write_output(
          start_, path_, suffix,
          tools::render_report(report, tools::choose_format(requested_format_, path_)));
  } catch (const Error&) {
    // The final report will say why.
  }
}

void Output::remove(const std::string& suffix) const {
  if (is_result_file_) remove_regular_file(region_detail::insert_suffix(path_, suffix));
}

void Output::remove_trace() const {
  if (has_trace()) remove_regular_file(std::filesystem::path(start_.directory) / trace_path_);
}

void Output::remove_rank_files(int first_rank) const {
  if (!is_result_file_) return;
  const std::string prefix = path_.substr(0, path_.rfind('.')) + ".rank";
  std::error_code error;
  for (std::filesystem::directory_iterator entry(std::filesystem::path(path_).parent_path(), error),
       end;
       entry != end; entry.increment(error)) {
    const std::string path =
        path_.substr(0, path_.rfind('/') + 1) + entry->path().filename().native();
    const auto rank = path.starts_with(prefix)
                          ? base_detail::parse_leading_integer(path.substr(prefix.size()))
                          : std::nullopt;
    if (rank && *rank >= first_rank) remove(tools::format(".rank{}", *rank));
  }
}

Findings Output::write_trace(const std::vector<report_detail::RankTrace>& ranks,
                             const std::string& suffix) const {
  try {
    region_detail::write_output(start_, trace_path_, suffix, report_detail::to_trace_json(ranks));
  } catch (const Error& error) {
    log_message(error.what());
  }
  return region_detail::diagnose_dropped_events(ranks);
}

}  // namespace pintick::profiler
