#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/limits.hpp"
#include "import/timers/timed_run.hpp"
#include "pintick/base/text.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read::timers {

// One run in the output of Quantum ESPRESSO. Each of its clocks is a total over all callers. Those
// under "Called by" make a tree, and the others overlap it, and so form a series beside it.
class EspressoRun {
 public:
  static bool starts(std::string_view line) {
    return line.contains("Program ") && line.contains(" v.") && line.contains(" starts ");
  }
  static bool is_timer(std::string_view line) {
    const std::size_t cpu = line.find(" CPU ");
    return cpu != std::string_view::npos && line.rfind(':', cpu) != std::string_view::npos &&
           line.find(" WALL", cpu) != std::string_view::npos;
  }

  void read(std::string_view line) {
    if (is_timer(line)) return read_clock(line);
    if (const std::size_t at = line.find("Called by "); at != std::string_view::npos) {
      caller_ = get_last_token(line.substr(at, line.find(':', at) - at));
    } else if (line.contains(" routines")) {
      caller_.clear();
    } else if (const double now = parse_number_after(line, "spent up to now is"); now >= 0) {
      so_far_ = now;
    } else if (!timed()) {
      read_head(line);
    }
  }

  bool timed() const { return !clocks_.empty() || total_ || so_far_; }

  Report finish() {
    Report report = head_.report();
    double in_tree = 0;
    for (Clock& clock : clocks_) {
      if (!clock.caller.empty() ||
          !is_one_of(clock.name, {"init_run", "electrons", "update_pot", "forces", "stress"}))
        continue;
      add_with_callees(clock, {}, report.regions);
      in_tree += clock.seconds;
    }
    // A long run's total is cut to whole minutes, and so may be less than its parts.
    const double rest = total_.value_or(so_far_.value_or(0)) - in_tree;
    if (rest > 0 || report.regions.empty()) {
      report.regions.push_back(make_timer_region(
          {in_tree > 0 ? "outside the timers" : head_.program}, std::max(rest, 0.0), 1));
    }
    subtract_inner_times(report.regions);
    Series others{"routines that are also counted within others", "region", "s"};
    for (const Clock& clock : clocks_) {
      if (clock.in_tree) continue;
      Point point{static_cast<double>(others.points.size()),
                  clock.seconds,
                  clock.seconds,
                  clock.seconds,
                  clock.name,
                  {{"calls", static_cast<double>(clock.calls)}}};
      point.interval = IntervalKind::none;
      others.points.push_back(point);
    }
    if (!others.points.empty()) report.series.push_back(others);
    if (!total_) {
      mark_unfinished(report,
                      "The output has no total time, so the run was cut off or is still"
                      " going. The timers are printed only at its end.");
    }
    return report;
  }

 private:
  struct Clock {
    std::string name;
    std::string caller;
    double seconds = 0;
    std::uint64_t calls = 0;
    bool in_tree = false;
  };

  // "0.26s", "2m30.12s", "1h 5m" or "1d 2h 3m". NaN for anything else.
  static double duration(std::string_view words) {
    const std::string text(words);
    double seconds = NAN;
    for (const char* at = text.c_str(); *at != '\0'; ++at) {
      if (is_blank(*at)) continue;
      char* end = nullptr;
      const double number = std::strtod(at, &end);
      const std::size_t unit = std::string_view("smhd").find(*end);
      if (!is_digit(*at) || unit == std::string_view::npos || !(number < 1e9)) return NAN;
      constexpr double unit_seconds[] = {1, 60, 3600, 86400};
      seconds = (std::isnan(seconds) ? 0 : seconds) + number * unit_seconds[unit];
      at = end;
    }
    return seconds;
  }

  // "h_psi:calbec :   0.26s CPU   0.26s WALL (   202 calls)". The program's own has no calls.
  void read_clock(std::string_view line) {
    const std::size_t cpu = line.find(" CPU ");
    const std::size_t wall = line.find(" WALL", cpu);
    const std::string name = get_last_token(line.substr(0, line.rfind(':', cpu)));
    const double seconds = duration(line.substr(cpu + 4, wall - cpu - 4));
    if (name.empty() || std::isnan(seconds)) return;
    if (!line.substr(wall).contains("(")) {
      total_ = seconds;
      if (head_.version.empty()) head_.program = name;
      return;
    }
    const Clock clock{name, caller_, seconds,
                      static_cast<std::uint64_t>(parse_count_after(line.substr(wall), "("))};
    // A clock may be printed again, under another caller or later in the run.
    for (Clock& known : clocks_) {
      if (known.name != name) continue;
      known.seconds = clock.seconds;
      known.calls = clock.calls;
      return;
    }
    check_limit(clocks_.size() + 1, max_timers, "timers");
    clocks_.push_back(clock);
  }

  // "*egterg" stands for cegterg and regterg.
  static bool calls(const Clock& outer, const Clock& inner) {
    return inner.caller.starts_with("*") ? outer.name.ends_with(inner.caller.substr(1))
                                         : outer.name == inner.caller;
  }

  void add_with_callees(Clock& clock, std::vector<std::string> path, std::vector<Region>& regions) {
    constexpr std::size_t deepest = 16;
    clock.in_tree = true;
    path.push_back(clock.name);
    regions.push_back(make_timer_region(path, clock.seconds, clock.calls));
    for (Clock& inner : clocks_) {
      if (!inner.in_tree && path.size() < deepest && calls(clock, inner))
        add_with_callees(inner, path, regions);
    }
  }

  void read_head(std::string_view line) {
    if (starts(line)) {
      const std::size_t mark = line.find(" v.");
      head_.program = get_last_token(line.substr(0, mark));
      head_.version = text::valid_utf8(split_tokens(line.substr(mark + 1)).front());
    } else if (line.contains("Parallel version") || line.contains("Serial multi-threaded")) {
      // With OpenMP this counts threads too, and the next lines divide it.
      const int count = parse_count_after(line, "running on");
      head_.ranks = line.contains("Serial") ? 1 : count;
      if (line.contains("Serial")) head_.threads = count;
    } else if (line.contains("Serial version")) {
      head_.ranks = 1;
    } else if (line.contains("Number of MPI processes")) {
      head_.ranks = parse_count_after(line, "processes");
    } else if (line.contains("Threads/MPI process")) {
      head_.threads = parse_count_after(line, "process");
    } else if (line.contains("MPI processes distributed on")) {
      head_.nodes = parse_count_after(line, "distributed on");
    } else if (line.contains("K-points division")) {
      head_.settings.set("nk", std::to_string(parse_count_after(line, "npool")));
    }
    head_.record_problem_size(line, "number of atoms/cell", "atoms");
    head_.record_problem_size(line, "kinetic-energy cutoff", "Ry");
    head_.record_problem_size(line, "number of k points", "k-points");
  }

  RunHead head_{"Quantum ESPRESSO"};
  std::vector<Clock> clocks_;
  std::string caller_;
  std::optional<double> total_;
  std::optional<double> so_far_;
};

}  // namespace pintick::tools::read::timers
