#include "output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "html/formats.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/version.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/launch/launch_record.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/report/output.hpp"
#include "plot/terminal.hpp"
#include "progress.hpp"
#include "world.hpp"

namespace pintick::cli {

namespace {

// Processes that report alone must not write over each other: out.json, out.rank1.json and so on.
std::string get_rank_path(const std::string& path) {
  struct stat status{};
  const bool stream = path.starts_with("/dev/") || path.starts_with("/proc/") ||
                      (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode));
  if (!is_isolated_rank() || launch().rank == 0 || (stream && !path.starts_with("/dev/shm/")))
    return path;
  const std::size_t dot = path.rfind('.');
  const bool has_extension = dot != std::string::npos && dot > path.rfind('/') + 1;
  return std::string(path).insert(has_extension ? dot : path.size(),
                                  ".rank" + std::to_string(launch().rank));
}

}  // namespace

void OutputOptions::declare(Options& options, bool with_stacks) {
  std::vector<std::string> formats = tools::list_formats(with_stacks);
  for (const auto& extra : extra_) formats.push_back(extra.first);
  options.choice("--format", format_, formats, "Default: by the ending of --output, else text");
  options.option("-o,--output", path_, "Write to this file instead of standard output");
  options.choice("--fail-on", fail_on_, {"warning", "error"}, "Exit 1 on a finding this severe");
}

void OutputOptions::check() const {
  const auto check_path = [this] {
    if (path_.empty() || path_ == "-" || !is_first_rank()) return;
    // A stream that we were given is writable, whoever owns the file behind it.
    for (const char* stream : {"/dev/std", "/dev/fd/", "/proc/"}) {
      if (path_.starts_with(stream) && access(path_.c_str(), F_OK) == 0) return;
    }
    struct stat status{};
    const bool exists = stat(path_.c_str(), &status) == 0;
    const bool device = exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    const std::string directory = path_.substr(0, path_.rfind('/') + 1) + '.';
    if (S_ISDIR(status.st_mode) || access((device ? path_ : directory).c_str(), W_OK) != 0) {
      throw Error("cannot write " + text::quoted(path_) +
                  "; give --output a file in a directory that exists and is writable");
    }
  };
  get_world().agree(check_path);
}

std::string OutputOptions::format() const { return tools::choose_format(format_, path_); }

std::string OutputOptions::render(Report report) const {
  const std::string chosen = format();
  if (extra_.contains(chosen)) return extra_.at(chosen)(report);
  if (chosen != "text") return tools::render_report(std::move(report), chosen);
  TextStyle style;
  style.colour = path_.empty() && reaches_terminal(STDOUT_FILENO) && !std::getenv("NO_COLOR");
  const std::string plots = tools::render_terminal_plots(report);
  const std::string closing = closing_line_.empty() ? "" : '\n' + closing_line_ + '\n';
  const bool findings_first =
      !report.about.verdict.empty() || (report.regions.empty() && report.measurements.empty());
  if (plots.empty() || findings_first || report.findings.empty()) {
    return to_text(report, style) + plots + closing;
  }
  // The findings stay last, where the eye lands.
  Report last;
  last.findings.swap(report.findings);
  return to_text(report, style) + plots + '\n' + to_text(last, style);
}

void OutputOptions::stamp(Report& report) {
  report.about.set("version", version);
  if (!report.launch) report.launch = launch_record(report);
}

int OutputOptions::deliver(Report report) const {
  stamp(report);
  report.add_new(diagnose_launcher());
  return pass_on(std::move(report));
}

int OutputOptions::pass_on(Report report) const {
  if (!is_first_rank()) return 0;
  const Severity threshold = fail_on_ == "warning" ? Severity::warning : Severity::error;
  // A run that was cut off would pass for a quick one.
  bool failed = report.about.unfinished;
  for (const Report& launch : report.launches) failed = failed || launch.about.unfinished;
  for (const Finding& finding : report.findings) failed = failed || finding.severity >= threshold;
  send(get_destination(), render(std::move(report)));
  return failed && !fail_on_.empty() ? 1 : 0;
}

void OutputOptions::deliver_text(const std::string& content) const {
  if (!is_first_rank()) return;
  const std::string destination = get_destination();
  // Another program reads such a file, and would misread text that was appended to an older one.
  if (!destination.empty()) return write_file(destination, content);
  send(destination, content);
}

std::string OutputOptions::get_destination() const {
  return path_.empty() || path_ == "-" ? "" : get_rank_path(path_);
}

void OutputOptions::send(const std::string& destination, const std::string& content) {
  if (!destination.empty()) return write_report(destination, content);
  if (std::fwrite(content.data(), 1, content.size(), stdout) != content.size() ||
      std::fflush(stdout) != 0) {
    throw Error(std::string("cannot write to standard output: ") + std::strerror(errno));
  }
}

}  // namespace pintick::cli
