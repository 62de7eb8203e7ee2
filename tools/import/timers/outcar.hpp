#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "import/limits.hpp"
#include "import/timers/timed_run.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/run.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read::timers {

// One run in VASP's OUTCAR. A routine belongs to the electronic step whose LOOP line follows it.
class OutcarRun {
 public:
  static bool starts(std::string_view line) {
    const std::size_t at = line.find("vasp.");
    return at != std::string_view::npos && at + 5 < line.size() && is_digit(line[at + 5]) &&
           (line.contains("(build") || line.contains("complex") || line.contains("gamma-only"));
  }
  static bool is_timer(std::string_view line) {
    return line.contains(": real time") && (line.contains("cpu time") || line.contains("CPU time"));
  }

  void read(std::string_view line) {
    if (is_timer(line)) return read_timer(line);
    if (line.contains("--- Iteration")) {
      move_pending(outside_);
      in_step_ = true;
    } else if (line.contains("Elapsed time (sec)")) {
      elapsed_ = parse_number_after(line, "(sec)");
    } else if (!timed()) {
      read_head(line);
    }
  }

  bool timed() const { return timer_lines_ > 0; }

  Report finish() {
    // The last step was cut off before its LOOP line.
    if (in_step_) steps_.seconds += total(pending_);
    move_pending(in_step_ ? inside_ : outside_);
    Report report = head_.report();
    // An ionic step's time also covers work that has no timer.
    const double at_least = std::max(total(outside_), untimed_in_ionic_steps_);
    const bool ended = elapsed_ >= 0;
    Timer rest{"outside the steps"};
    rest.add(ended ? std::max(0.0, elapsed_ - steps_.seconds) : at_least);
    if (steps_.calls > 0 || !inside_.empty()) add_regions(steps_, inside_, report.regions);
    if (ended || !outside_.empty()) add_regions(rest, outside_, report.regions);
    subtract_inner_times(report.regions);
    if (!ended) {
      mark_unfinished(report,
                      "The run has no closing summary, so it was cut off or is still going."
                      " These are the times of its " +
                          text::count(steps_.calls, "finished electronic step") +
                          ", without its start-up.");
    }
    if (unread_ > 0) {
      report.findings.push_back(catalogue::IncompleteRun::note(
          "Left out: " + text::count(unread_, "timer line") + " with no number for the real time.",
          "VASP prints stars for a time that is too long for its column."));
    }
    return report;
  }

 private:
  struct Timer {
    std::string name;
    double seconds = 0;
    std::uint64_t calls = 0;
    double shortest = NAN;
    double longest = NAN;

    void add(double time) { add({name, time, 1, time, time}); }
    void add(const Timer& more) {
      seconds += more.seconds;
      calls += more.calls;
      shortest = std::fmin(shortest, more.shortest);
      longest = std::fmax(longest, more.longest);
    }
  };
  using Timers = std::vector<Timer>;

  static Timer& named(Timers& timers, const std::string& name) {
    for (Timer& timer : timers) {
      if (timer.name == name) return timer;
    }
    check_limit(timers.size() + 1, max_timers, "timers");
    return timers.emplace_back(Timer{name});
  }

  static double total(const Timers& timers) {
    double seconds = 0;
    for (const Timer& timer : timers) seconds += timer.seconds;
    return seconds;
  }

  static void add_regions(const Timer& outer, const Timers& inner, std::vector<Region>& regions) {
    const auto add = [&](std::vector<std::string> path, const Timer& timer) {
      regions.push_back(make_timer_region(std::move(path), timer.seconds, timer.calls));
      regions.back().shortest_call = timer.shortest;
      regions.back().longest_call = timer.longest;
    };
    add({outer.name}, outer);
    for (const Timer& timer : inner) add({outer.name, timer.name}, timer);
  }

  void move_pending(Timers& to) {
    for (const Timer& timer : pending_) named(to, timer.name).add(timer);
    pending_.clear();
  }

  // "FORNL :  cpu time   1.5808: real time   1.5811". grep puts a file's name and a colon before
  // it.
  void read_timer(std::string_view line) {
    const std::size_t colon = line.rfind(':', line.find(": real time") - 1);
    std::string name = get_last_token(line.substr(0, colon == std::string_view::npos ? 0 : colon));
    name.erase(0, name.rfind(':') + 1);
    const double seconds = parse_number_after(line, ": real time");
    if (name.empty() || std::isnan(seconds)) {
      ++unread_;
      return;
    }
    ++timer_lines_;
    if (name == "LOOP") {
      steps_.add(seconds);
      steps_in_ionic_step_ += seconds;
      move_pending(inside_);
      in_step_ = false;
    } else if (name == "LOOP+") {
      untimed_in_ionic_steps_ += std::max(0.0, seconds - std::exchange(steps_in_ionic_step_, 0));
      move_pending(outside_);
      in_step_ = false;
    } else {
      named(pending_, name).add(seconds);
    }
  }

  void read_head(std::string_view line) {
    if (starts(line)) {
      head_.version = text::valid_utf8(split_tokens(line.substr(line.find("vasp.") + 5)).front());
    } else if (line.contains("mpi-ranks")) {
      head_.ranks = parse_count_after(line, "running");
      head_.threads = parse_count_after(line, "with");
      head_.nodes = parse_count_after(line, "/rank, on");
    } else if (line.contains("running on")) {
      // Version 4 says "nodes" here, and means ranks.
      if (head_.ranks == 0) head_.ranks = parse_count_after(line, "running on");
    } else if (line.contains("each k-point on")) {
      head_.settings.set("KPAR", std::to_string(parse_count_after(line, "cores,")));
    } else if (line.contains("one band on NCORE")) {
      head_.settings.set("NCORE", std::to_string(parse_count_after(line, "=")));
    } else if (line.contains("serial version")) {
      head_.ranks = 1;
    }
    // NBANDS is not among these, since VASP rounds it up to suit the layout.
    head_.record_problem_size(line, "NKPTS =", "k-points");
    head_.record_problem_size(line, "NIONS =", "ions");
    head_.record_problem_size(line, "ENCUT  =", "eV");
  }

  RunHead head_{"VASP"};
  Timer steps_{"LOOP"};
  Timers pending_;
  Timers inside_;
  Timers outside_;
  bool in_step_ = false;
  double steps_in_ionic_step_ = 0;
  double untimed_in_ionic_steps_ = 0;
  double elapsed_ = NAN;
  std::size_t timer_lines_ = 0;
  std::size_t unread_ = 0;
};

}  // namespace pintick::tools::read::timers
