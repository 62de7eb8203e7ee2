#pragma once

#include <optional>
#include <string>

#include "pintick/base/named.hpp"

namespace pintick {

// How the program that made a report was started. launch_record() gives this process's.
struct LaunchRecord {
  std::string command{};   // Of the reporting rank, quoted for a shell.
  std::string date{};      // Of the report, in UTC, as 2026-12-25T19:00:00Z.
  std::string job_id{};    // The batch system's; empty outside one.
  std::string launcher{};  // As in Launch.
  int ranks = 1;
  std::optional<int> threads{};  // The maximum observed thread count of one rank.
  Tags tags{};                   // The user's own, from PINTICK_TAGS.
  // How it ended, as far as the profiler saw. Of a job, the rank that best explains a failure.
  std::optional<int> exit_status{};
  std::optional<int> signal{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("command", self.command);
    visit("date", self.date);
    visit("job_id", self.job_id);
    visit("launcher", self.launcher);
    visit("ranks", self.ranks);
    visit("threads", self.threads);
    visit("tags", self.tags);
    visit("exit_status", self.exit_status);
    visit("signal", self.signal);
  }
};

}  // namespace pintick
