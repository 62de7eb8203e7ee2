#include "tune/search.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "noise.hpp"
#include "study/launch_ratio.hpp"
#include "tune/summary.hpp"

namespace {

using pintick::Candidate;
using pintick::Trial;
using pintick::TrialStatus;
using pintick::Tuning;
using pintick::tools::tune::Search;

// Candidate i has i + 1 ranks.
std::vector<Candidate> numbered(int count) {
  std::vector<Candidate> all(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) all[static_cast<std::size_t>(i)].ranks = i + 1;
  return all;
}

// A time of 0 is a crash.
struct Simulated : pintick::tools::tune::TrialRunner {
  std::function<double(int candidate, bool confirms)> time;
  double budget = INFINITY;
  double spent = 0;
  int launches_left = 1000;

  std::optional<Trial> launch(const Candidate& candidate, double cap, bool confirms) override {
    const double seconds = time(candidate.ranks - 1, confirms);
    Trial trial{candidate, {}, TrialStatus::done, confirms, std::min(seconds, cap)};
    if (launches_left-- <= 0 || trial.wall_seconds > get_remaining_seconds()) return {};
    spent += trial.wall_seconds;
    if (seconds > cap) trial.status = TrialStatus::capped;
    if (seconds == 0) trial.status = TrialStatus::crashed;
    if (trial.status == TrialStatus::done) trial.seconds = seconds;
    return trial;
  }
  double get_remaining_seconds() override { return budget - spent; }
};

Tuning searched(int candidates, Simulated& runner, const std::vector<Trial>& earlier = {}) {
  Search search(numbered(candidates), earlier);
  search.run(runner);
  return search.result();
}

Tuning searched(const std::vector<double>& times) {
  Simulated runner;
  runner.time = [&](int i, bool) { return times[static_cast<std::size_t>(i)]; };
  return searched(static_cast<int>(times.size()), runner);
}

int number(const std::optional<Candidate>& candidate) {
  return candidate ? candidate->ranks - 1 : -1;
}

long count_launches(const Tuning& tuning, int candidate) {
  return std::count_if(tuning.trials.begin(), tuning.trials.end(),
                       [&](const Trial& trial) { return number(trial.candidate) == candidate; });
}

long search_launches(const Tuning& tuning) {
  return std::count_if(tuning.trials.begin(), tuning.trials.end(),
                       [](const Trial& trial) { return !trial.confirms; });
}

}  // namespace

TEST_CASE("Student's t is that of the tables") {
  using pintick::tools::compute_t_quantile;
  CHECK(compute_t_quantile(0.95, 1) == doctest::Approx(12.706).epsilon(1e-4));
  CHECK(compute_t_quantile(0.95, 4) == doctest::Approx(2.776).epsilon(1e-3));
  CHECK(compute_t_quantile(0.99, 7) == doctest::Approx(3.499).epsilon(1e-3));
  CHECK(compute_t_quantile(0.95, 1000) == doctest::Approx(1.962).epsilon(1e-3));
}

TEST_CASE("of 24 candidates over 60% with 8% noise, 48 launches find one within 3% of the best") {
  constexpr int searches = 1000;
  int good = 0;
  int covered = 0;
  int confirmed = 0;
  double launches = 0;
  Noise noise(1);
  for (int i = 0; i < searches; ++i) {
    // The baseline takes each place in turn.
    const auto truth = [&](int candidate) { return 100 + 60.0 * ((candidate + i) % 24) / 23; };
    Simulated runner;
    runner.time = [&](int candidate, bool) { return truth(candidate) * noise.factor(0.08); };
    const Tuning tuning = searched(24, runner);
    CHECK(search_launches(tuning) <= 48);
    launches += static_cast<double>(search_launches(tuning));
    good += truth(number(tuning.leader)) <= 103 ? 1 : 0;
    if (number(tuning.leader) == 0) continue;
    const double gain = truth(0) / truth(number(tuning.leader));
    const pintick::Gain measured = tuning.gain.value_or(pintick::Gain{0, 0, 0});
    ++confirmed;
    covered += measured.low <= gain && gain <= measured.high ? 1 : 0;
  }
  MESSAGE(good, " of ", searches, " picks were good, with ", launches / searches, " launches; ",
          covered, " of ", confirmed, " intervals held the true gain");
  CHECK(good >= 0.78 * searches);
  CHECK(covered >= 0.93 * confirmed);
}

TEST_CASE("among equal candidates a gain is seldom claimed") {
  constexpr int searches = 1000;
  int claims = 0;
  Noise noise(2);
  for (int i = 0; i < searches; ++i) {
    Simulated runner;
    runner.time = [&](int, bool) { return 100 * noise.factor(0.08); };
    claims += number(searched(24, runner).best) != 0 ? 1 : 0;
  }
  MESSAGE(claims, " of ", searches, " searches claimed a gain");
  CHECK(claims <= 0.05 * searches);
}

TEST_CASE("the gain comes from the confirming launches alone, which alternate") {
  Simulated runner;
  runner.time = [](int i, bool confirms) { return i == 0 ? 100 : confirms ? 80 : 50; };
  const Tuning tuning = searched(2, runner);
  CHECK(number(tuning.best) == 1);
  CHECK(tuning.gain.value_or(pintick::Gain{}).value == doctest::Approx(1.25));
  REQUIRE(tuning.trials.size() == 8);
  for (std::size_t i = 2; i < 8; i += 2)
    CHECK(tuning.trials[i].candidate.ranks != tuning.trials[i + 1].candidate.ranks);
}

TEST_CASE("a lead that fresh launches do not repeat leaves the baseline") {
  Simulated runner;
  runner.time = [](int i, bool confirms) { return i == 1 && !confirms ? 50 : 100; };
  const Tuning tuning = searched(2, runner);
  CHECK(number(tuning.leader) == 1);
  CHECK(number(tuning.best) == 0);
}

TEST_CASE("a clear loser is launched once, and a hung one is capped by the best so far") {
  const Tuning tuning = searched({100, 1e9, 150, 101});
  CHECK(count_launches(tuning, 1) == 1);
  CHECK(count_launches(tuning, 2) == 1);
  CHECK(count_launches(tuning, 3) > 1);
  for (const Trial& trial : tuning.trials) CHECK(trial.wall_seconds <= 202);
}

TEST_CASE("close candidates are tied, and distant ones are not") {
  Simulated runner;
  runner.time = [](int i, bool) { return i == 0 ? 100 : i == 1 ? 101 : 130; };
  Search search(numbered(3), {});
  CHECK(search.run(runner));
  const auto ranked = search.ranking();
  CHECK(search.is_tied(ranked[0], ranked[1]));
  CHECK_FALSE(search.is_tied(ranked[0], ranked[2]));
}

TEST_CASE("a leader that fails once gives way to the next") {
  Simulated runner;
  runner.time = [](int i, bool confirms) { return i == 2 ? (confirms ? 0 : 40) : 100 - 30 * i; };
  const Tuning tuning = searched(3, runner);
  CHECK(number(tuning.best) == 1);
  CHECK(tuning.gain.value_or(pintick::Gain{}).value == doctest::Approx(100. / 70));
}

TEST_CASE("a failed baseline leaves a winner and no gain, and a wrong command ends the search") {
  const Tuning tuning = searched({0, 100, 50});
  CHECK(number(tuning.best) == 2);
  CHECK_FALSE(tuning.gain);
  const Tuning hopeless = searched(std::vector<double>(10, 0.0));
  CHECK(hopeless.trials.size() == 3);
  CHECK_FALSE(hopeless.best);
}

TEST_CASE("a search that is stopped anywhere resumes without repeating itself") {
  const std::vector<double> times = {100, 160, 60, 140, 120};
  const Tuning whole = searched(times);
  for (std::size_t stop = 0; stop <= whole.trials.size(); ++stop) {
    Simulated runner;
    runner.time = [&](int i, bool) { return times[static_cast<std::size_t>(i)]; };
    runner.launches_left = static_cast<int>(stop);
    const Tuning first = searched(5, runner);
    runner.launches_left = 1000;
    const Tuning second = searched(5, runner, first.trials);
    CHECK(second.trials.size() == whole.trials.size());
    CHECK(number(second.best) == 2);
  }
}

TEST_CASE("a short budget keeps time for confirming") {
  Simulated runner;
  runner.time = [](int i, bool) { return i == 0 ? 15 : 10; };
  runner.budget = 200;
  Search search(numbered(100), {});
  CHECK_FALSE(search.run(runner));
  CHECK(search.result().gain.value_or(pintick::Gain{}).value == doctest::Approx(1.5));
}

TEST_CASE("the cheapest counts cores times seconds") {
  std::vector<Candidate> candidates = numbered(3);
  candidates[0].cores = 8;
  candidates[1].cores = 4;
  candidates[2].cores = 6;
  Simulated runner;
  runner.time = [](int i, bool) { return i == 0 ? 100 : 150; };
  Search search(candidates, {});
  search.run(runner);
  CHECK(number(search.result().best) == 0);
  CHECK(number(search.result().cheapest) == 1);
}

TEST_CASE("a saving within the noise of a launch is not offered as one") {
  const auto cheapest_message = [](double seconds_on_half_the_cores) {
    std::vector<Candidate> candidates = numbered(2);
    candidates[0].cores = 8;
    candidates[1].cores = 4;
    Simulated runner;
    runner.time = [&](int i, bool) { return i == 0 ? 100 : seconds_on_half_the_cores; };
    Search search(candidates, {});
    const bool finished = search.run(runner);
    for (const auto& finding :
         pintick::tools::tune::make_search_report(search, finished).findings) {
      if (finding.id == "cheapest") return finding.message;
    }
    return std::string();
  };
  CHECK(cheapest_message(150).find("25% less") != std::string::npos);
  CHECK(cheapest_message(199).find("costs about the same") != std::string::npos);
}
