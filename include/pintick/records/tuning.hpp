#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/enum_names.hpp"
#include "pintick/base/named.hpp"

namespace pintick {

// One way to launch a program.
struct Candidate {
  int ranks = 1;
  int threads = 1;  // Of each rank.
  std::string policy{};
  Tags params{};  // The program's own, such as NCORE.
  bool exclude_os_core = false;
  int cores = 1;  // That it occupies on all nodes: fewer than ranks times threads under SMT.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("ranks", self.ranks);
    visit("threads", self.threads);
    visit("policy", self.policy);
    visit("params", self.params);
    visit("exclude_os_core", self.exclude_os_core);
    visit("cores", self.cores);
  }
};

// How a trial ended. Only a candidate whose trials are all `done` can win.
enum class TrialStatus {
  unknown,
  done,
  capped,  // It was stopped at its time limit, so it is slow or it hung.
  crashed,
  out_of_memory,
  different,   // Its answer is not that of the first trial that was done.
  unmeasured,  // It exited with status 0, but without the steps or the answer that were asked for.
  refused      // It tried to change a file outside its directory.
};

template <>
struct EnumNames<TrialStatus> {
  static constexpr const char* words[] = {"unknown",       "done",      "capped",     "crashed",
                                          "out-of-memory", "different", "unmeasured", "refused"};
};

// One launch of a candidate.
struct Trial {
  Candidate candidate{};
  std::optional<double> seconds{};  // Of the timed steps, or else of the whole run.
  TrialStatus status = TrialStatus::unknown;
  bool confirms = false;  // It was launched after the search, to measure the gain.
  double wall_seconds = 0;
  int steps = 0;  // Step lines up to the last timed one.
  std::string answer{};
  double answer_error = 0;  // The program's own estimate, for an answer that is not yet converged.
  std::string reason{};     // Why it is not `done`.
  std::string log{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    Candidate::fields(self.candidate, visit);
    visit("seconds", self.seconds);
    visit("status", self.status);
    visit("confirms", self.confirms);
    visit("wall_seconds", self.wall_seconds);
    visit("steps", self.steps);
    visit("answer", self.answer);
    visit("answer_error", self.answer_error);
    visit("reason", self.reason);
    visit("log", self.log);
  }
};

// The baseline's time over another candidate's, with its 95% interval.
struct Gain {
  double value = 1;
  double low = 1;
  double high = 1;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("value", self.value);
    visit("low", self.low);
    visit("high", self.high);
  }
};

// What `pintick tune` found.
struct Tuning {
  std::optional<Candidate> best{};      // The leader, or the baseline if that proved no slower.
  std::string command{};                // Launches `best`.
  std::optional<Gain> gain{};           // Of the leader, from the confirming trials alone.
  std::optional<Candidate> leader{};    // The fastest in the search.
  std::optional<Candidate> cheapest{};  // In core-hours.
  std::vector<Candidate> candidates{};  // The baseline is the first.
  std::vector<Trial> trials{};          // In the order of launching.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("best", self.best);
    visit("command", self.command);
    visit("gain", self.gain);
    visit("leader", self.leader);
    visit("cheapest", self.cheapest);
    visit("candidates", self.candidates);
    visit("trials", self.trials);
  }
};

}  // namespace pintick
