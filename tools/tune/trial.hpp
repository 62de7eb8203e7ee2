#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tune/guard/exchange.hpp"
#include "tune/job.hpp"
#include "tune/workspace.hpp"

namespace pintick::tools::tune {

struct TrialPlan {
  Candidate candidate;
  std::string directory;             // An absolute path. The log has the same name, with ".log".
  double cap = 0;                    // In seconds.
  bool cap_is_timeout = false;       // The cap is --timeout, and counts from the last step.
  const Trial* reference = nullptr;  // The first trial that was done.
  std::function<bool()> must_stop;   // Asked ten times a second or more.
};

struct TrialOutcome {
  Trial trial;
  int k_points = 0;  // If its output says.
  TrialAccesses accesses;
};

// Launches one trial in a fresh directory, and returns when all of its processes have ended.
// Nothing means that it was stopped from outside, and says nothing of the candidate.
std::optional<TrialOutcome> run_trial(const Job& job, const Inputs& inputs, const TrialPlan& plan);

// The last lines of a log.
std::string read_log_tail(const std::string& path);

}  // namespace pintick::tools::tune
