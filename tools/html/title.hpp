#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/records/report.hpp"
#include "support/format.hpp"

// What a page is called, so that two of them can be told apart in a browser's tabs.
namespace pintick::tools::html {

// The program without its directory, and its arguments.
inline std::string get_command(const Report& report) {
  const std::string command = report.launch ? report.launch->command : "";
  const bool quoted = command.starts_with("'");
  const std::size_t end = std::min(command.find(quoted ? '\'' : ' ', 1), command.size());
  const std::string path = quoted ? command.substr(1, end - 1) : command.substr(0, end);
  return path.substr(path.rfind('/') + 1) +
         command.substr(std::min(end + (quoted ? 1 : 0), command.size()));
}

inline std::string describe_subject(const Report& report, bool several_files) {
  constexpr std::size_t longest = 80;
  const bool joined = report.launches.size() > 1;
  const std::string command = get_command(joined ? report.launches[0] : report);
  const std::string program = command.substr(0, command.find(' '));
  if (joined) {
    const bool one_program = std::ranges::all_of(report.launches, [&](const Report& other) {
      return get_command(other).starts_with(program);
    });
    return tools::format("{} launches{}", report.launches.size(),
                         one_program && !program.empty() ? " of " + program : "");
  }
  if (several_files) return "";
  if (report.tuning) return report.about.title;
  if (command.empty()) return "";
  if (report.profile) return "Profile of " + (command.size() > longest ? program : command);
  // Up to the first option, as in "pintick bench latency".
  const std::string words = command.substr(0, command.find(" -"));
  return words.size() > longest ? program : words;
}

inline std::string make_page_title(const Report& report, std::vector<std::string> files) {
  constexpr std::size_t max_files = 3;
  if (files == std::vector<std::string>{"standard input"}) files.clear();
  const std::size_t count = files.size();
  const std::string subject = describe_subject(report, count > 1);
  files.resize(std::min(count, max_files));
  const std::string from =
      text::join(files, ", ") +
      (count > max_files ? tools::format(" and {} more", count - max_files) : "");
  if (!from.empty()) return subject.empty() ? from : tools::format("{} ({})", subject, from);
  if (!subject.empty()) return subject;
  if (!report.about.title.empty()) return report.about.title;
  // A survey made through the library has no command line.
  if (report.about.kind == records_detail::ReportKind::survey) return "pintick doctor";
  return report.series.empty() ? "pintick report" : report.series[0].name;
}

}  // namespace pintick::tools::html
