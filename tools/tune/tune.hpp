#pragma once

#include <cmath>
#include <functional>
#include <string>

#include "pintick/records/report.hpp"
#include "tune/job.hpp"
#include "tune/workspace.hpp"

namespace pintick::tools::tune {

struct Session {
  std::string directory = default_directory;  // Gets a directory for each job that is tuned.
  std::string output{};                       // Gets the result, and so is no input.
  double seconds = INFINITY;
  // For a trial that has no other to be compared with. An hour without a step is rarely healthy,
  // and leaves most of a batch job's time.
  double timeout_seconds = 3600;
  std::function<bool()> interrupted;
  std::function<void(const std::string&)> log_progress;  // Takes a line of progress.
};

// Searches, or resumes with the saved search of this job, and saves after every trial. Throws Error
// if no trial could be timed, unless it was interrupted.
Report run_search(const Job& job, const Session& session);

// The candidates, with nothing launched or written.
Report dry_run(const Job& job, const Session& session);
std::string format_dry_run(const Job& job, const Report& report);

}  // namespace pintick::tools::tune
