#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "import/limits.hpp"
#include "import/text/unit.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/records/report.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

// What the readers of a program's own timers share. They seek their marks anywhere in a line, so a
// launcher's or a mail program's prefix does not matter.
namespace pintick::tools::read::timers {

// Neither program has a tenth of this many.
inline constexpr std::size_t max_timers = 2000;

// NaN if the mark is missing, or if no time or count follows it.
inline double parse_number_after(std::string_view line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == std::string_view::npos) return NAN;
  const std::string rest(line.substr(at + mark.size(), 64));
  const char* start = rest.c_str() + std::min(rest.find_first_not_of(" \t=:"), rest.size());
  return is_digit(*start) && std::strtod(start, nullptr) < 1e15 ? std::strtod(start, nullptr) : NAN;
}

// 0 if there is none.
inline int parse_count_after(std::string_view line, std::string_view mark) {
  const double number = parse_number_after(line, mark);
  return number < 1e9 ? static_cast<int>(number) : 0;
}

inline std::string get_last_token(std::string_view text) {
  const std::vector<std::string> words = split_tokens(text);
  return words.empty() ? "" : text::valid_utf8(words.back());
}

inline Region make_timer_region(std::vector<std::string> path, double seconds,
                                std::uint64_t calls) {
  Region region{std::move(path), calls, 1, {seconds, seconds, seconds}};
  region.exclusive = region.computing = region.seconds;
  region.shortest_call = region.longest_call = calls == 1 ? seconds : NAN;
  region.threads = 1;
  region.thread_seconds = seconds;
  return region;
}

// `regions` has each parent before its children.
inline void subtract_inner_times(std::vector<Region>& regions) {
  std::vector<Region*> open;
  for (Region& region : regions) {
    open.resize(region.path.size() - 1);
    if (!open.empty()) {
      const double own = std::max(0.0, open.back()->exclusive.mean - region.seconds.mean);
      open.back()->exclusive = {own, own, own};
    }
    open.push_back(&region);
  }
}

// What the head of the output says. Counts are 0 where it does not.
struct RunHead {
  std::string program;
  std::string version{};
  int ranks = 0;
  int threads = 0;
  int nodes = 0;
  Tags settings{};  // How the ranks were divided.
  Tags problem{};   // Figures that differ between inputs, and not between layouts.

  void record_problem_size(std::string_view line, std::string_view mark, const char* name) {
    const double value = parse_number_after(line, mark);
    if (!std::isnan(value) && !problem.has(name)) problem.set(name, text::exact(value));
  }

  Report report() const {
    Report made;
    std::string title = "The timers of " + text::trim(program + ' ' + version);
    if (ranks > 0) {
      made.launch = LaunchRecord{program, "", "", "", ranks, std::max(threads, 1), settings};
      title += " on the first of " + text::count(static_cast<std::size_t>(ranks), "rank");
    }
    if (threads > 1) title += tools::format(", {} threads each", threads);
    if (nodes > 0) {
      title += ", " + text::count(static_cast<std::size_t>(nodes), "node");
      made.about.nodes = nodes;
    }
    for (const auto& setting : settings)
      title += tools::format(", {}={}", setting.name, setting.value);
    made.about.title = title;
    std::vector<std::string> figures;
    for (const auto& figure : problem) figures.push_back(figure.value + ' ' + figure.name);
    if (!figures.empty()) made.about.problem = text::join(figures, ", ");
    return made;
  }
};

inline void mark_unfinished(Report& report, const std::string& message) {
  report.about.unfinished = true;
  report.findings.push_back(catalogue::IncompleteRun::note(
      message, "Give the whole output of a finished run for its total time."));
}

}  // namespace pintick::tools::read::timers
