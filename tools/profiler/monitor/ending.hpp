#pragma once

#include <optional>
#include <string>

#include "pintick/base/named.hpp"
#include "pintick/records/report.hpp"

namespace pintick::profiler {

struct MpiState;

// How a process ended. Both are empty if that could not be seen.
struct ExitStatus {
  std::optional<int> code{};
  std::optional<int> signal{};
};

// Of a process that is not the monitor's child. Once its parent has waited for it, that needs
// Linux 6.15.
ExitStatus read_exit_status(int pid, int pidfd);

// The host's count of processes that were killed for lack of memory.
double read_oom_kill_count();

struct EndingFacts {
  ExitStatus status;
  const MpiState* mpi;  // Null unless the process started MPI.
  bool has_reached_finalize;
  bool has_new_oom_kill;
  const Tags& variables;
};

// Sets `about.unfinished`, `about.ending` and the launch record's status.
void describe_ending(const EndingFacts& facts, Report& report);

// Whether the comma-separated `names` have the signal, as in "TERM,sigusr1".
bool is_signal_listed(int number, const std::string& names);

}  // namespace pintick::profiler
