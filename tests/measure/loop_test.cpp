#include "pintick/measure/loop.hpp"
#include "pintick/base/random.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/stats/samples.hpp"
#include "pintick/stats/summary.hpp"

#include <unistd.h>

#include <cmath>
#include <functional>

#include "pintick/clock/thread_cpu_clock.hpp"
#include "pintick/measure/sweep.hpp"
#include "pintick/omp/team.hpp"
#include "pintick/report/output.hpp"
#include "pintick/rules/curves.hpp"
#include "scripted_clock.hpp"
#include "support/support.hpp"

using namespace pintick;
using doctest::Approx;
using support::contains;

namespace {

template <class Stop>
auto scripted_loop(double& time, Stop stop, double step = 0) {
  LoopOptions options;
  options.evidence = false;
  return Loop{ScriptedClock{&time, step}, NoSync{}, stop, options};
}

// `shape` maps a uniform number to a time and rises, so the true median is shape(0.5).
template <class Stop>
double coverage(const std::function<double(double)>& shape, Stop stop) {
  constexpr int trials = 600;
  base_detail::Random random(42);
  int covered = 0;
  for (int trial = 0; trial < trials; ++trial) {
    double time = 0;
    const Summary s =
        scripted_loop(time, stop).run("", [&] { time += shape(random.uniform()); }).time;
    covered += s.low <= shape(0.5) && shape(0.5) <= s.high ? 1 : 0;
  }
  return static_cast<double>(covered) / trials;
}

}  // namespace

TEST_CASE("the interval covers the true median, whatever the shape and the stop rule") {
  const std::function<double(double)> shapes[] = {
      [](double u) { return 1e-3 * (1 + 0.2 * u); },
      [](double u) { return 1e-3 * (1 - 0.2 * std::log(1 - u)); },
      [](double u) { return 1e-3 / std::pow(1 - u, 0.3); },
      [](double u) { return 1e-3 * ((u < 0.6 ? 1 : 2) + 0.1 * u); },
      [](double u) { return 1e-3 * ((u < 0.42 ? 1 : 3) + 0.02 * u); }};
  for (const auto& shape : shapes) {
    CHECK(coverage(shape, ForSamples{7}) >= 0.93);
    CHECK(coverage(shape, ForSamples{50}) >= 0.93);
    CHECK(coverage(shape, UntilPrecise{0.03}) >= 0.93);
  }
}

TEST_CASE("the interval's ends are the order statistics that the binomial gives") {
  std::vector<double> values;
  for (int i = 100; i >= 1; --i) values.push_back(i);
  const Summary s = summarise(values);
  CHECK(s.low == 39);
  CHECK(s.high == 62);
  CHECK(s.median == 50.5);
  CHECK(s.confidence == Approx(0.9790).epsilon(1e-3));
  CHECK(summarise({1, 2, 3}).confidence == Approx(0.75));
}

TEST_CASE("memory is bounded, and the mean and extremes stay exact") {
  stats_detail::Samples samples;
  for (int i = 1; i <= 300000; ++i) samples.add(i);
  const Summary s = samples.summary();
  CHECK(samples.kept() == stats_detail::Samples::capacity);
  CHECK(s.mean == 150000.5);
  CHECK(s.max == 300000);
  CHECK(s.median == Approx(150000).epsilon(0.02));
}

TEST_CASE("a cold start is discarded, and a short body is batched") {
  double time = 0;
  int calls = 0;
  const Result result =
      scripted_loop(time, ForSamples{20}, 1e-6).run("short", Work{5, "cells"}, [&] {
        time += calls++ == 0 ? 0.3 : 1e-7;
      });
  CHECK(result.time.samples == 20);
  CHECK(result.batch >= 8000);
  CHECK(result.time.max == Approx(1e-7).scale(0));
  CHECK(result.rate() == Approx(5e7));
  CHECK(contains(to_text(to_report(result)), "50.0 M cells/s"));
}

TEST_CASE("set-up is untimed and precedes every call, and waiting is timed") {
  double time = 0;
  double queued = 0;
  int prepared = 0;
  const Result result = scripted_loop(time, ForSamples{10}, 1e-6)
                            .run(
                                "async",
                                [&] {
                                  CHECK(prepared-- == 1);
                                  queued += 2e-6;
                                },
                                Wait{[&] { time += std::exchange(queued, 0); }}, Setup{[&] {
                                  ++prepared;
                                  queued += 1;
                                }});
  CHECK(result.batch == 1);
  CHECK(result.time.median == Approx(2e-6).scale(0));
  CHECK(support::find(result.findings, "coarse-clock"));
}

TEST_CASE("every stop rule keeps to its budget") {
  base_detail::Random random;
  double time = 0;
  const auto noisy = [&] { time += 0.01 * (1 + random.uniform()); };
  CHECK(support::find(scripted_loop(time, UntilPrecise{1e-9, 2}).run("", noisy).findings,
                      "out-of-time"));
  CHECK(time == Approx(2).epsilon(0.01));
  time = 0;
  CHECK_FALSE(
      support::find(scripted_loop(time, ForSeconds{3}).run("", noisy).findings, "out-of-time"));
  CHECK(time == Approx(3).epsilon(0.01));
  time = 0;
  scripted_loop(time, ForSamples{1000000, 4}).run("", [&] { time += time < 0.1 ? 1e-4 : 0.5; });
  CHECK(time < 4.6);
  CHECK(scripted_loop(time, ForSeconds{1}).run("", [&] { time += 9; }).time.samples == 1);
  CHECK(contains(support::error_of([] { UntilPrecise{-1}; }), "precision"));
}

TEST_CASE("a body that sleeps does not grow its batch for ever on a CPU-time clock") {
  const Result result =
      Loop{ThreadCpuClock{}, NoSync{}, ForSamples{3}}.run("nap", [] { usleep(2000); });
  CHECK(result.batch <= 64);
}

TEST_CASE("a clock that runs backwards is reported") {
  double time = 0;
  int calls = 0;
  auto loop = scripted_loop(time, ForSamples{20});
  CHECK(support::alarms(loop.run("", [&] { time += ++calls == 10 ? -1.6 : 1e-3; }).findings) ==
        "clock-backwards");
  CHECK(support::alarms(loop.run("", [&] { time += 1e-3; }).findings) == "");
}

TEST_CASE("a voided sample is left out, however the policy says so") {
  struct EveryThird : NoSync {
    explicit EveryThird(double void_seconds) : mark(void_seconds) {}
    double mark;
    int calls = 0;
    double sample(const std::function<double()>& timed) {
      const double seconds = timed();
      return ++calls % 3 == 0 ? mark : seconds;
    }
  };
  // Another file of the program may have been built with or without -ffast-math.
  for (const double mark : {void_sample, void_sample / 2, std::strtod("inf", nullptr),
                            std::strtod("nan", nullptr), std::numeric_limits<double>::max()}) {
    double time = 0;
    Loop loop{ScriptedClock{&time}, EveryThird{mark}, ForSamples{20}};
    const Result result = loop.run("", [&] { time += 1e-3; });
    CHECK(result.time.samples == 20);
    CHECK(result.voided == 10);
    CHECK(text::seconds(result.time.mean) == "1.00 ms");
  }
}

TEST_CASE("a Sync policy that redefines no member is reported") {
  struct Idle : NoSync {
    void start() {}
  };
  struct Working : NoSync {
    void begin() override {}
  };
  double time = 0;
  const auto is_idle = [&](auto sync) {
    Loop loop{ScriptedClock{&time}, sync, ForSamples{1}};
    return support::find(loop.run("", [&] { time += 1e-3; }).findings, "idle-policy") != nullptr;
  };
  CHECK(is_idle(Idle{}));
  CHECK_FALSE(is_idle(Working{}));
  CHECK_FALSE(is_idle(NoSync{}));
}

TEST_CASE("an interruption ends even the warm-up, and leaves a sample") {
  static int calls = 0;
  LoopOptions options;
  options.warm_up = 1000;
  options.interrupted = [] { return calls >= 5; };
  double time = 0;
  Loop loop{ScriptedClock{&time}, NoSync{}, ForSamples{1000}, options};
  CHECK(loop.run("", [&] { time += 1e-3, ++calls; }).time.samples == 1);
  CHECK(calls == 6);
}

TEST_CASE("a comparison sees through drift, and calls equals equal") {
  base_detail::Random random;
  double time = 0;
  const auto costing = [&](double seconds, double noise) {
    return
        [&, seconds, noise] { time += seconds * (1 + 5 * time) * (1 + noise * random.uniform()); };
  };
  auto loop = scripted_loop(time, ForSamples{60});
  const Comparison different =
      loop.compare("old", costing(1.1e-3, 0.05), "new", costing(1e-3, 0.05));
  CHECK(different.verdict() == Verdict::second_faster);
  CHECK(different.ratio.median == Approx(1 / 1.1).epsilon(0.01));
  CHECK(contains(to_text(to_report(different)),
                 text::format("new is %.2fx", 1 / different.ratio.median)));
  CHECK(loop.compare("a", costing(1e-3, 0.05), "b", costing(1e-3, 0.05)).verdict() ==
        Verdict::same);
  CHECK(loop.compare("a", costing(1e-4, 9), "b", costing(1e-4, 9)).verdict() == Verdict::unclear);
}

TEST_CASE("a sweep makes a curve in the unit of the work") {
  double time = 0;
  auto loop = scripted_loop(time, ForSamples{6});
  const Report report = sweep("copy", "bytes", doublings(1000, 5000), [&](std::size_t size) {
    return loop.run("copy", Bytes{static_cast<double>(size)}, [&] { time += 1e-3; });
  });
  REQUIRE(report.series.at(0).points.size() == 3);
  CHECK(report.series[0].unit == "B/s");
  CHECK(report.series[0].points[2].value == Approx(4e6));
}

TEST_CASE("a loop's sweep sees through drift, where one point after another does not") {
  double time = 0;
  const auto drifting = [&](std::size_t /*size*/) { time += 1e-3 * (1 + 5 * time); };
  const auto last_over_first = [](const Report& report) {
    return report.series.at(0).points.at(3).value / report.series.at(0).points.at(0).value;
  };
  auto loop = scripted_loop(time, ForSamples{30});
  CHECK(last_over_first(loop.sweep("flat", "size", {1, 2, 3, 4}, drifting)) ==
        Approx(1).epsilon(0.02));
  time = 0;
  CHECK(last_over_first(sweep("flat", "size", {1, 2, 3, 4}, [&](std::size_t size) {
          return loop.run("", [&] { drifting(size); });
        })) > 1.3);
}

TEST_CASE("each point of a loop's sweep is warm, and has its own batch, work and evidence") {
  double time = 0;
  std::size_t cached = 0;
  const Report report = Loop{ScriptedClock{&time, 1e-7}, NoSync{}, ForSamples{8}}.sweep(
      "copy", "bytes", {10, 1000},
      [](std::size_t size) { return Bytes{static_cast<double>(size)}; },
      [&](std::size_t size) {
        time += (std::exchange(cached, size) == size ? 1e-6 : 2e-6) * static_cast<double>(size);
      });
  REQUIRE(report.measurements.size() == 2);
  for (const Result& result : report.measurements) {
    CHECK(result.time.samples == 8);
    CHECK(result.work.amount / result.time.max == Approx(1e6));
    CHECK(result.ranks.at(0).evidence.seconds > 0);
  }
  CHECK(report.measurements[0].batch >= 8);
  CHECK(report.measurements[1].batch == 1);
  CHECK(report.series.at(0).unit == "B/s");
}

TEST_CASE("a loop's sweep gives hooks the value, and keeps to one budget") {
  double time = 0;
  int prepared = 0;
  int waits = 0;
  auto loop = scripted_loop(time, ForSamples{1000, 1});
  const Report report = loop.sweep(
      "", "n", std::vector<int>{1, 2, 3},
      [&](int n) { time += std::exchange(prepared, 0) == n ? 0.01 : 1; },
      Setup{[&](int n) { prepared = n; }}, Wait{[&] { ++waits; }});
  CHECK(time == Approx(1).epsilon(0.04));
  CHECK(waits > 0);
  CHECK(report.series.at(0).points.size() == 3);
  CHECK(support::find(report.findings, "out-of-time"));
  CHECK(loop.sweep("", "n", {}, [](std::size_t) {}).series.empty());
}

TEST_CASE("a quick point finds its batch after slow ones have used up the warm-up") {
  double time = 0;
  const Report report = Loop{ScriptedClock{&time, 1e-7}, NoSync{}, ForSamples{100, 0.5}}.sweep(
      "s", "seconds", std::vector{0.16, 0.08, 1e-8}, [&](double seconds) { time += seconds; });
  CHECK(report.measurements.at(2).batch >= 8000);
  CHECK(report.measurements.at(2).metrics.get("seconds") == 1e-8);
  CHECK(contains(support::find(report.findings, "out-of-time")->message, "at seconds 0.16."));
}

TEST_CASE(
    "the cache knee of one process is no finding, unless the user says that it left the node") {
  double time = 0;
  Report report = scripted_loop(time, ForSamples{6})
                      .sweep(
                          "transfer", "bytes", doublings(1 << 10, 1 << 24),
                          [](std::size_t size) { return Bytes{static_cast<double>(size)}; },
                          [&](std::size_t size) {
                            time += static_cast<double>(size) * (size > 1 << 20 ? 3e-9 : 1e-9);
                          });
  CHECK(diagnose_curves(report).empty());
  CHECK(curve_levels(report).empty());
  Report messages = report;
  messages.series.at(0).description.path = MessagePath::inter;
  CHECK(support::alarms(diagnose_curves(messages)) == "bandwidth-cliff");
  report.series.at(0).tags.set("path", "inter");
  CHECK(support::alarms(diagnose_curves(report)) == "bandwidth-cliff");
}

TEST_CASE("a mean over ranks is refused if the Sync policy cannot give it") {
  struct OnlyAgrees : NoSync {
    void agree(std::vector<double>& /*values*/) override {}
  };
  LoopOptions options;
  options.reduction = Reduction::mean_of_ranks;
  CHECK(contains(
      support::error_of([&] { Loop{MonotonicClock{}, OnlyAgrees{}, ForSamples{1}, options}; }),
      "average_over_ranks"));
}

TEST_CASE("a team's sample is its slowest thread's, and its exception reaches the caller") {
  static thread_local double own_time = 0;
  struct OwnClock {
    double now() const { return own_time; }
    double resolution() const { return 0; }
  };
  const int before = omp_get_max_threads();
  omp_set_num_threads(3);
  Loop loop{OwnClock{}, pintick::omp::Team{}, ForSamples{5}};
  CHECK(loop.run("", [] { own_time += 1e-3 * (1 + omp_get_thread_num()); }).time.median ==
        Approx(3e-3).scale(0));
  const auto failing = [] {
    if (omp_get_thread_num() == 1) throw Error("planted");
  };
  CHECK(support::error_of([&] { loop.run("", failing); }) == "planted");
  omp_set_num_threads(before);
}
