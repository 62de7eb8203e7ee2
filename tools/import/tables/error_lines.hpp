#pragma once

#include <string>

#include "import/text/unit.hpp"
#include "support/strings.hpp"

// Lines by which a benchmark, an MPI library or a scheduler says that a run went wrong.
namespace pintick::tools::read {

inline bool reports_wrong_data(const std::string& lower) {
  return contains_any(lower, {"validation error", "validation failed", "data verification failed",
                              "got invalid buffer", "integrity check failed", "!!!! error",
                              "not successful"}) ||
         (lower.contains("out of bounds values") && lower.contains("failed"));
}

inline bool reports_skipped_size(const std::string& lower) {
  return is_digit(lower[0]) && contains_any(lower, {"out-of-mem", "time-out", "int-overflow"});
}

// Healthy runs print "error" and "failed" too, for instance about a device that they do not use.
inline bool reports_fatal_error(const std::string& lower) {
  return contains_any(lower, {"completion with error",
                              "failed to complete",
                              "failed status",
                              "segmentation fault",
                              "caught signal",
                              "received signal",
                              "exited on signal",
                              "bus error",
                              "core dumped",
                              "mpi_abort",
                              "has been aborted",
                              "job aborted",
                              "job step aborted",
                              "bad termination",
                              "fatal error",
                              "an error occurred in mpi",
                              "non-zero exit code",
                              "exited with exit code",
                              "out of memory",
                              "oom-kill",
                              "oom_kill",
                              "due to time limit",
                              "cancelled at",
                              "retry exceeded",
                              "retry_exceeded",
                              "retry count exceeded",
                              "killed by signal",
                              "test nccl failure",
                              "test cuda failure",
                              "could not allocate memory",
                              "error allocating memory"}) ||
         lower.starts_with("^c") || is_one_of(lower, {"killed", "terminated", "aborted"});
}

inline bool mentions_error(const std::string& lower) {
  return contains_any(lower, {"error", "fail", "abort", "timeout", "timed out", "hangs",
                              "unable to", "couldn't", "assert"});
}

}  // namespace pintick::tools::read
