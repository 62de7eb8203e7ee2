#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "pintick/records/tuning.hpp"

// Decides which candidate to launch next. It starts no process itself.
namespace pintick::tools::tune {

// Whether both describe one launch.
bool is_same_launch(const Candidate& a, const Candidate& b);

// What the search launches its trials through.
class TrialRunner {
 public:
  virtual ~TrialRunner() = default;
  // Stops the trial after `cap` seconds. Nothing means that the whole search must stop, because it
  // was interrupted or its time is spent. An infinite `cap` leaves the timeout to the runner.
  virtual std::optional<Trial> launch(const Candidate& candidate, double cap, bool confirms) = 0;
  virtual double get_remaining_seconds() = 0;
};

// What the trials so far say about one candidate.
struct CandidateState {
  Candidate candidate{};
  std::vector<double> seconds{};   // Of the search's trials that were done.
  double log_seconds = 0;          // Their mean logarithm.
  double wall_seconds = 0;         // Of the fastest trial that was done, from start to end.
  std::optional<Trial> failure{};  // The last, unless a retry was done since.
  std::size_t capped_count = 0;
  bool awaits_retry = false;

  bool can_win() const { return !seconds.empty() && !failure; }
};

// Every decision follows from the candidates and the trials so far, so a search resumes from saved
// trials as it does from its own.
class Search {
 public:
  // The first candidate is the baseline.
  Search(const std::vector<Candidate>& candidates, const std::vector<Trial>& earlier);

  // Gives each failed candidate one more launch, since the cause may have been fixed meanwhile.
  void retry_failures();

  // Launches each candidate once, then the leader and its close rivals again, and then the leader
  // and the baseline afresh. False if it had to stop early.
  bool run(TrialRunner& runner);

  // Those that can win from the fastest down, then those that failed, then those not tried.
  std::vector<CandidateState> ranking() const;
  // Whether the search could not show that `other` is slower than `leader`.
  bool is_tied(const CandidateState& leader, const CandidateState& other) const;
  // The trials and what follows from them, without the command.
  Tuning result() const;
  // The launches of each side that the gain comes from.
  std::size_t count_confirmation_launches() const;

 private:
  class Rounds;
  using Counts = std::vector<std::size_t>;  // Launches by candidate.

  void add(const Trial& trial);
  std::optional<std::size_t> find_leader() const;
  double estimate_noise() const;
  double compute_gap_error(const CandidateState& a, const CandidateState& b) const;
  double get_cap_seconds(std::size_t candidate) const;
  Counts plan_search_round() const;
  Counts plan_confirmation_round() const;
  double estimate_confirmation_seconds() const;

  std::vector<CandidateState> states_;
  std::vector<Trial> trials_;
  std::size_t search_launches_ = 0;
  std::vector<std::vector<double>> confirming_;  // By candidate, since the leader was last chosen.
};

}  // namespace pintick::tools::tune
