#pragma once

#include <climits>
#include <optional>
#include <string>
#include <vector>

#include "pintick/records/tuning.hpp"
#include "support/pattern.hpp"
#include "tune/request.hpp"

namespace pintick::tools::tune {

// How to time a program from its output, check its answer, and ask it to stop.
struct Protocol {
  std::string file{};  // Holds the steps and the answer. Empty for the program's standard streams.
  // One line after each step. A group gives the step's seconds; without one the line's arrival
  // does. Without this pattern the whole run is timed.
  Pattern step{};
  int lines_before_steps = 0;  // Lines that match, but only mark the start of step 1.
  int first_step = 1;
  int last_step = INT_MAX;
  bool steps_chosen = false;  // By the user. If not, a run too short for them is timed from step 1.
  Pattern answer{};
  Pattern answer_error{};             // How far from converged the program says that its answer is.
  std::optional<double> tolerance{};  // The user's.
  Pattern k_points{};
  std::string stop_file{};  // Without one, the program is stopped with SIGTERM.
  std::string stop_text{};
  int unconverged_status = 0;  // An exit status that is no crash.

  // Whether each run is timed to its own end, however many steps that takes.
  bool is_open_ended() const { return last_step == INT_MAX; }

  // Lets the user's options replace what a known program's protocol says. Throws Error.
  void apply(const Request& request);
};

// Follows one trial's output.
class Observer {
 public:
  explicit Observer(const Protocol& protocol) : protocol_(protocol) {}

  // `arrival` is in seconds from the launch.
  void read(const std::string& line, double arrival);
  // Whether all that is needed has been seen, so that the program may be stopped.
  bool is_satisfied() const;
  double get_longest_step() const;
  // In seconds from the launch. 0 before the first step.
  double get_last_step_time() const { return last_arrival_; }
  int k_points() const { return k_points_; }

  // Sets the seconds, answer and status of a trial that neither crashed nor was capped. `reference`
  // is the first trial that was done, if any: it fixes the answer, and a bounded range of steps.
  void evaluate(Trial& trial, const Trial* reference) const;

 private:
  std::string time(Trial& trial, const Trial* reference) const;

  const Protocol& protocol_;
  int step_lines_ = 0;
  double last_arrival_ = 0;
  std::vector<double> steps_;
  std::optional<std::string> answer_;
  double answer_error_ = 0;
  int k_points_ = 0;
};

}  // namespace pintick::tools::tune
