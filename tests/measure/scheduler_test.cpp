#include "pintick/measure/scheduler.hpp"

#include <algorithm>
#include <vector>

#include "support/support.hpp"

using namespace pintick;

namespace {

// Point i takes i + 1 seconds of a clock that moves only as samples are taken.
struct Scripted : Measurements {
  std::vector<std::uint64_t> wanted;
  std::vector<std::size_t> turns{};
  std::vector<double> shares{};
  std::size_t interrupt_after = SIZE_MAX;
  double time = 0;

  explicit Scripted(std::vector<std::uint64_t> counts) : wanted(std::move(counts)) {}

  double sample(std::size_t point) override {
    turns.push_back(point);
    time += static_cast<double>(point + 1);
    return static_cast<double>(point + 1);
  }
  std::uint64_t more(std::size_t point, const Progress& progress) override {
    return wanted[point] - std::min(wanted[point], progress.summary.samples);
  }
  bool interrupted() override { return turns.size() >= interrupt_after; }
  void show_progress(double share) override { shares.push_back(share); }
  double now() override { return time; }

  auto count(std::size_t point) const { return std::count(turns.begin(), turns.end(), point); }
};

}  // namespace

TEST_CASE("each pass has every point once, in an order of its own") {
  for (const auto interleaving : {Interleaving::as_wanted, Interleaving::whole_passes}) {
    Scripted points(std::vector<std::uint64_t>(8, 2));
    Scheduler scheduler(points, 8, {interleaving});
    scheduler.run();
    REQUIRE(points.turns.size() == 16);
    const auto second = points.turns.begin() + 8;
    CHECK(std::is_permutation(points.turns.begin(), second, second));
    CHECK_FALSE(std::equal(points.turns.begin(), second, second));
    const Result result = scheduler.result(4);
    CHECK(result.time.samples == 2);
    CHECK(result.time.median == 5);
    CHECK(result.ranks.at(0).evidence.seconds > 0);
    Result refilled = result;
    scheduler.fill(4, refilled);
    CHECK(refilled.ranks.size() == 1);
    CHECK(refilled.placement.size() == result.placement.size());
    CHECK(points.shares.front() == 0);
    CHECK(points.shares.back() == 1);
  }
}

TEST_CASE("a point that wants few samples has them spread over the run") {
  Scripted points({12, 3});
  Scheduler scheduler(points, 2);
  scheduler.run(0.5);
  CHECK(points.count(0) == 7);
  CHECK(points.count(1) == 2);
  scheduler.run();
  CHECK(points.count(0) == 12);
  CHECK(points.count(1) == 3);
}

TEST_CASE("a point that wants samples without end leaves the others theirs") {
  Scripted points({UINT64_MAX, 6, 6});
  Scheduler(points, 3, {Interleaving::as_wanted, 1000}).run();
  CHECK(points.count(0) > 900);
  CHECK(points.count(1) == 6);
  CHECK(points.count(2) == 6);
}

TEST_CASE("points can be added and dropped midway") {
  Scripted points({10, 10});
  Scheduler scheduler(points, 2);
  scheduler.run(0.3);
  points.wanted = {10, 0, 5};
  scheduler.record(scheduler.add(), 3);
  scheduler.run();
  CHECK(points.count(0) == 10);
  CHECK(points.count(1) == 4);
  CHECK(points.count(2) == 4);
  CHECK(scheduler.time(2).samples == 5);
}

TEST_CASE("an interruption and the budget each end a run, and it says which") {
  Scripted points({100, 100, 100});
  points.interrupt_after = 4;
  Scheduler stopped(points, 3);
  stopped.run();
  CHECK(points.turns.size() == 4);
  CHECK((stopped.interrupted() && !stopped.out_of_time()));

  for (const auto interleaving : {Interleaving::as_wanted, Interleaving::whole_passes}) {
    Scripted slow({100, 100, 100});
    Scheduler limited(slow, 3, {interleaving, 60});
    limited.run();
    CHECK((slow.time >= 57 && slow.time <= 63));
    CHECK((limited.out_of_time() && !limited.interrupted()));
  }
}

TEST_CASE("a pair alternates, and its ratio is the second over the first") {
  Scripted points({4, 4});
  Scheduler scheduler(points, 2, {Interleaving::pairs});
  scheduler.run();
  CHECK(points.turns == std::vector<std::size_t>{0, 1, 1, 0, 0, 1, 1, 0});
  CHECK((scheduler.ratio().min == 2 && scheduler.ratio().max == 2));
  CHECK(support::contains(
      support::error_of([&] { Scheduler(points, 1, {Interleaving::pairs}).run(); }), "two points"));
}

TEST_CASE("without a budget, a point whose samples stay void is dropped") {
  // Point 0 is always void, and point 1 is valid once in 500 samples.
  struct MostlyVoid : Measurements {
    std::uint64_t calls[2] = {};

    double sample(std::size_t point) override {
      return ++calls[point] % 500 == 0 && point == 1 ? 1 : void_sample;
    }
    std::uint64_t more(std::size_t, const Progress& progress) override {
      return 6 - progress.summary.samples;
    }
    bool interrupted() override { return calls[0] > 100000; }
  } measurements;
  Scheduler scheduler(measurements, 2);
  scheduler.run();
  CHECK_FALSE(scheduler.interrupted());
  CHECK(scheduler.result(0).voided == 1000);
  CHECK(scheduler.time(1).samples == 6);
}
