#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings of `pintick tune`.
namespace pintick::catalogue {

// Another candidate beat the baseline in fresh launches of both. If the baseline failed or the time
// ran out, it names the fastest and says that the gain is not confirmed.
// Advice: Paste the command into the job script.
struct FasterLaunch : Kind<FasterLaunch, Severity::note> {
  static constexpr const char* id = "faster-launch";
};

// The baseline led the search, or fresh launches did not confirm the leader's gain.
// Advice: Keep what you have.
struct NoGain : Kind<NoGain, Severity::note> {
  static constexpr const char* id = "no-gain";
};

// The search did not show some candidates to be slower than the leader.
// Advice: Take whichever suits you.
struct Tie : Kind<Tie, Severity::note> {
  static constexpr const char* id = "tie";
};

// Always, for the candidate with the least cores times seconds among those that finished.
// Advice: Use it if cores are charged one by one, and the wait matters less.
struct Cheapest : Kind<Cheapest, Severity::note> {
  static constexpr const char* id = "cheapest";
};

// A trial crashed, ran out of memory, was refused a write, gave another answer or lacked the steps
// to time. A note if it was stopped at its cap, since a slow trial and a hung one look alike.
// Advice: Read its log. Once the cause is fixed, repeat the command.
struct FailedTrial : Kind<FailedTrial, Severity::note, Severity::warning> {
  static constexpr const char* id = "failed-trial";
};

// Some combinations do not fit the nodes or are invalid for the program, or several ranks were not
// tried because the program shows no sign of MPI.
// Advice: Nothing, or give `--oversubscribe`, `--ranks` or `--launcher`.
struct NotTried : Kind<NotTried, Severity::note> {
  static constexpr const char* id = "not-tried";
};

}  // namespace pintick::catalogue
