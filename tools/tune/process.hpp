#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/named.hpp"
#include "support/descriptor.hpp"

namespace pintick::tools::tune {

// A command with all the processes that it starts. A supervisor process stands between, and adopts
// those that detach themselves. It ends them all when asked, or when this process dies in any way.
class ProcessTree {
 public:
  // Runs `arguments` in `directory`, with `input` as its standard input, both outputs in `log`, and
  // `variables` set. It runs under the guard of `guard_directory`, unless that is empty. Throws
  // Error if no process can be started.
  ProcessTree(const std::vector<std::string>& arguments, const std::string& directory,
              const std::string& input, const std::string& log, const Tags& variables,
              const std::string& guard_directory);
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  // Sends SIGTERM to what is left, later SIGKILL, and returns once all of it has ended.
  ~ProcessTree();

  // Waits at most this long for the command itself, and less if a signal arrives. The status is as
  // a shell gives it: 128 and the number of a fatal signal.
  std::optional<int> wait(double seconds);

 private:
  pid_t supervisor_ = -1;
  Descriptor socket_;  // Brings the status. Closing it tells the supervisor to end everything.
  std::optional<int> status_;
};

// For a subreaper: sends SIGTERM to its descendants, later SIGKILL, and returns when none is left.
void terminate_descendants();

// The open file descriptors of this process.
std::vector<int> list_descriptors();

// Throws an Error if text waits on standard input that is not a named file's, since no trial could
// read it, nor could the line for the job script. An idle pipe, as ssh leaves one, is no cause.
void reject_piped_input();

}  // namespace pintick::tools::tune
