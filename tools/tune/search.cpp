#include "tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "pintick/measure/scheduler.hpp"
#include "pintick/records/time_ratio.hpp"
#include "study/launch_ratio.hpp"

namespace pintick::tools::tune {
namespace {

// The scatter between launches that is assumed until repeats show it. Quiet clusters have 1 to 2%
// and shared machines 10%.
constexpr double assumed_noise = 0.05;
// A launch counts as at most this much slower than its candidate's fastest, since one launch can
// take four times as long as the others.
constexpr double max_outlier_factor = 1.3;
// A rival is dropped once it is this many standard errors from gaining anything worth having.
constexpr double elimination_standard_errors = 2;
constexpr double min_gain = 0.01;
// A round repeats the leader and at most this many rivals, so that each round learns from the last.
constexpr std::size_t max_contenders = 3;
// The search may launch twice as often as there are candidates, and a small one this much more.
constexpr std::size_t min_repeats = 6;

// A first launch is stopped at this factor of the leader's time. Start-up is not timed, and a good
// candidate may spend longer in it.
constexpr double first_cap_factor = 2;
// A repeat is stopped at this factor of its candidate's own time: past any outlier launch.
constexpr double repeat_cap_factor = 5;
// Launchers vary by this much, however short the program.
constexpr double cap_slack_seconds = 2;

constexpr std::size_t min_confirming = 3;
constexpr std::size_t max_confirming = 8;
// Confirming launches are planned so that the expected gain is this many standard errors.
constexpr double confirmation_standard_errors = 4;
constexpr double gain_confidence = 0.95;

// A candidate that met its cap this often is slow, and was not merely held up.
constexpr std::size_t max_capped_count = 2;

// If this many fail before any is done, the command itself is wrong.
constexpr std::size_t max_initial_failures = 3;

std::vector<double> compute_clamped_logs(const std::vector<double>& seconds) {
  std::vector<double> logs;
  if (seconds.empty()) return logs;
  const double most = max_outlier_factor * *std::min_element(seconds.begin(), seconds.end());
  logs.reserve(seconds.size());
  for (const double time : seconds) logs.push_back(std::log(std::min(time, most)));
  return logs;
}

}  // namespace

bool is_same_launch(const Candidate& a, const Candidate& b) {
  return a.ranks == b.ranks && a.threads == b.threads && a.policy == b.policy &&
         a.exclude_os_core == b.exclude_os_core && a.params.size() == b.params.size() &&
         std::ranges::all_of(a.params, [&](const auto& param) {
           return b.params.has(param.name) && b.params.get(param.name) == param.value;
         });
}

// Has the scheduler interleave the launches of one round after another.
class Search::Rounds : public Measurements {
 public:
  Rounds(Search& search, TrialRunner& runner)
      : search_(search),
        runner_(runner),
        scheduler_(*this, search.states_.size(), options()),
        max_reserved_seconds_(runner.get_remaining_seconds() / 2) {}

  // False if nothing is requested, or if the round was cut short.
  bool run(const Counts& launch_counts, bool confirms) {
    launch_counts_ = launch_counts;
    confirms_ = confirms;
    if (stopped_ ||
        std::accumulate(launch_counts.begin(), launch_counts.end(), std::size_t{0}) == 0)
      return false;
    scheduler_.run();
    return !scheduler_.interrupted();
  }
  bool stopped() const { return stopped_; }

  double sample(std::size_t point) override {
    --launch_counts_[point];
    std::optional<Trial> trial =
        runner_.launch(search_.states_[point].candidate, search_.get_cap_seconds(point), confirms_);
    stopped_ = !trial;
    if (!trial) return void_sample;
    search_.add(*trial);
    if (trial->status == TrialStatus::done) return trial->seconds.value_or(void_sample);
    if (confirms_) std::fill(launch_counts_.begin(), launch_counts_.end(), 0);
    return void_sample;
  }
  std::uint64_t more(std::size_t point, const Progress&) override { return launch_counts_[point]; }
  bool interrupted() override {
    if (stopped_) return true;
    const std::vector<Trial>& trials = search_.trials_;
    if (trials.size() >= max_initial_failures &&
        std::ranges::none_of(
            trials, [](const Trial& trial) { return trial.status == TrialStatus::done; })) {
      return true;
    }
    return !confirms_ &&
           runner_.get_remaining_seconds() <
               std::min(max_reserved_seconds_, search_.estimate_confirmation_seconds());
  }

 private:
  static SchedulerOptions options() {
    SchedulerOptions chosen;
    chosen.evidence = false;
    return chosen;
  }

  Search& search_;
  TrialRunner& runner_;
  Scheduler scheduler_;
  double max_reserved_seconds_;  // For confirming, so that a short budget still searches.
  Counts launch_counts_;
  bool confirms_ = false;
  bool stopped_ = false;
};

Search::Search(const std::vector<Candidate>& candidates, const std::vector<Trial>& earlier)
    : confirming_(candidates.size()) {
  for (const Candidate& candidate : candidates) states_.push_back({candidate});
  for (const Trial& trial : earlier) add(trial);
}

void Search::add(const Trial& trial) {
  trials_.push_back(trial);
  const auto found = std::ranges::find_if(states_, [&](const CandidateState& s) {
    return is_same_launch(s.candidate, trial.candidate);
  });
  if (found == states_.end()) return;
  const double seconds = trial.status == TrialStatus::done ? trial.seconds.value_or(0) : 0;
  found->awaits_retry = false;
  if (trial.status == TrialStatus::capped) ++found->capped_count;
  // A retry that fails again changes no decision.
  if (found->failure && !(seconds > 0)) {
    found->failure = trial;
    return;
  }
  found->failure.reset();
  // Either may change the leader.
  if (!trial.confirms || !(seconds > 0)) confirming_.assign(states_.size(), {});
  if (!trial.confirms) ++search_launches_;
  if (!(seconds > 0)) {
    found->failure = trial;
  } else if (trial.confirms) {
    confirming_[static_cast<std::size_t>(found - states_.begin())].push_back(seconds);
  } else {
    if (found->seconds.empty() || trial.wall_seconds < found->wall_seconds)
      found->wall_seconds = trial.wall_seconds;
    found->seconds.push_back(seconds);
    const std::vector<double> logs = compute_clamped_logs(found->seconds);
    found->log_seconds =
        std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(logs.size());
  }
}

void Search::retry_failures() {
  for (CandidateState& state : states_) {
    if (!state.failure) continue;
    const TrialStatus status = state.failure->status;
    const bool is_slow = status == TrialStatus::capped && &state != &states_.front() &&
                         state.capped_count >= max_capped_count;
    // A correct answer would not make up for a wrong one.
    state.awaits_retry = status != TrialStatus::different && !is_slow;
  }
}

std::optional<std::size_t> Search::find_leader() const {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    if (!states_[i].can_win()) continue;
    if (!best || states_[i].log_seconds < states_[*best].log_seconds) best = i;
  }
  return best;
}

// Pooled over the candidates. The assumed noise counts as one repeat.
double Search::estimate_noise() const {
  double squares = assumed_noise * assumed_noise;
  double repeats = 1;
  for (const CandidateState& state : states_) {
    if (state.seconds.empty()) continue;
    for (const double log : compute_clamped_logs(state.seconds))
      squares += std::pow(log - state.log_seconds, 2);
    repeats += static_cast<double>(state.seconds.size() - 1);
  }
  return std::sqrt(squares / repeats);
}

double Search::compute_gap_error(const CandidateState& a, const CandidateState& b) const {
  return estimate_noise() * std::sqrt(1 / static_cast<double>(a.seconds.size()) +
                                      1 / static_cast<double>(b.seconds.size()));
}

bool Search::is_tied(const CandidateState& leader, const CandidateState& other) const {
  const double gap = other.log_seconds - leader.log_seconds;
  const double margin = elimination_standard_errors * compute_gap_error(leader, other);
  const TimeRatio ratio{std::exp(gap), std::exp(gap - margin), std::exp(gap + margin),
                        Replication::repeated_launches};
  return ratio.verdict() == Verdict::same;
}

double Search::get_cap_seconds(std::size_t candidate) const {
  const CandidateState& own = states_[candidate];
  if (!own.seconds.empty()) return repeat_cap_factor * own.wall_seconds + cap_slack_seconds;
  const std::optional<std::size_t> best = find_leader();
  // The gain cannot be measured without the baseline, however slow that is.
  return best && candidate != 0 ? first_cap_factor * states_[*best].wall_seconds + cap_slack_seconds
                                : INFINITY;
}

Search::Counts Search::plan_search_round() const {
  Counts launch_counts(states_.size());
  bool untried = false;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    if (!states_[i].seconds.empty() || states_[i].failure) continue;
    launch_counts[i] = 1;
    if (i == 0) return launch_counts;  // It sets the first cap.
    untried = true;
  }
  if (untried) return launch_counts;
  // Retries come last, so that they cannot use up the time of one short job after another.
  std::ranges::transform(states_, launch_counts.begin(), &CandidateState::awaits_retry);
  const std::optional<std::size_t> best = find_leader();
  if (std::ranges::contains(launch_counts, 1U) || !best) return launch_counts;

  // Each rival by the best that it could still turn out to be, against the leader.
  std::vector<std::pair<double, std::size_t>> contenders;
  const CandidateState& front = states_[*best];
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const CandidateState& contender = states_[i];
    if (i == *best || !contender.can_win()) continue;
    const double optimistic_gap = contender.log_seconds - front.log_seconds -
                                  elimination_standard_errors * compute_gap_error(front, contender);
    if (optimistic_gap < -min_gain) contenders.emplace_back(optimistic_gap, i);
  }
  const std::size_t most = states_.size() + std::max(states_.size(), min_repeats);
  if (contenders.empty() || search_launches_ + 2 > most) return launch_counts;
  std::sort(contenders.begin(), contenders.end());
  contenders.resize(std::min({contenders.size(), max_contenders, most - search_launches_ - 1}));
  launch_counts[*best] = 1;
  for (const auto& contender : contenders) launch_counts[contender.second] = 1;
  return launch_counts;
}

// The count follows from the search alone. Stopping once the gain looked real would bias it.
Search::Counts Search::plan_confirmation_round() const {
  Counts launch_counts(states_.size());
  const std::size_t best = find_leader().value_or(0);
  if (best == 0 || !states_[0].can_win()) return launch_counts;
  const double gain = states_[0].log_seconds - states_[best].log_seconds;
  const double needed =
      std::ceil(2 * std::pow(confirmation_standard_errors * estimate_noise() / gain, 2));
  // A gain too small to count gets no more launches than a plain one.
  const bool counts =
      std::exp(gain) >= TimeRatio::thresholds(Replication::repeated_launches).change;
  const auto each = static_cast<std::size_t>(
      std::clamp<double>(counts ? needed : 0, min_confirming, max_confirming));
  const std::size_t pass = std::min(count_confirmation_launches() + 1, each);
  for (const std::size_t side : {std::size_t{0}, best})
    launch_counts[side] = confirming_[side].size() < pass ? 1 : 0;
  return launch_counts;
}

// What must be left for one more trial and the confirming launches after it.
double Search::estimate_confirmation_seconds() const {
  const std::optional<std::size_t> best = find_leader();
  if (!best) return 0;
  const double own = states_[*best].wall_seconds;
  return first_cap_factor * own + min_confirming * (own + states_[0].wall_seconds);
}

std::size_t Search::count_confirmation_launches() const {
  return std::min(confirming_[0].size(), confirming_[find_leader().value_or(0)].size());
}

bool Search::run(TrialRunner& runner) {
  Rounds rounds(*this, runner);
  while (rounds.run(plan_search_round(), false)) {
  }
  const bool searched = plan_search_round() == Counts(states_.size());
  while (rounds.run(plan_confirmation_round(), true)) {
  }
  return searched && !rounds.stopped();
}

std::vector<CandidateState> Search::ranking() const {
  std::vector<CandidateState> ranked = states_;
  const auto key = [](const CandidateState& state) {
    return state.can_win() ? std::pair(0, state.log_seconds)
                           : std::pair(state.failure ? 1 : 2, 0.0);
  };
  std::stable_sort(
      ranked.begin(), ranked.end(),
      [&](const CandidateState& a, const CandidateState& b) { return key(a) < key(b); });
  return ranked;
}

Tuning Search::result() const {
  Tuning tuning;
  for (const CandidateState& state : states_) tuning.candidates.push_back(state.candidate);
  tuning.trials = trials_;
  const std::optional<std::size_t> best = find_leader();
  if (!best) return tuning;
  tuning.leader = states_[*best].candidate;
  std::size_t chosen = *best;
  if (*best == 0) {
    tuning.gain = Gain{};
  } else if (count_confirmation_launches() >= 2) {
    const TimeRatio ratio =
        compute_launch_ratio(confirming_[*best], confirming_[0], gain_confidence);
    tuning.gain = Gain{ratio.value, ratio.low, ratio.high};
    if (ratio.verdict() != Verdict::first_faster) chosen = 0;
  }
  tuning.best = states_[chosen].candidate;

  // Among layouts of one size the fastest is the cheapest, and that is already decided.
  const auto log_cost = [](const CandidateState& s) {
    return s.log_seconds + std::log(s.candidate.cores);
  };
  const CandidateState* cheapest = &states_[chosen];
  for (const CandidateState& state : states_) {
    if (state.can_win() && state.candidate.cores != tuning.best->cores &&
        log_cost(state) < log_cost(*cheapest)) {
      cheapest = &state;
    }
  }
  tuning.cheapest = cheapest->candidate;
  return tuning;
}

}  // namespace pintick::tools::tune
