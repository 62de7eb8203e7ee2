#include <unistd.h>

#include <chrono>

#include "pintick/clock/clock_info.hpp"
#include "pintick/clock/cycle_clock.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/clock/thread_cpu_clock.hpp"
#include "pintick/omp/clock.hpp"
#include "scripted_clock.hpp"
#include "support/support.hpp"

using namespace pintick;

namespace {

// Calibrated whatever the kernel says, so that emulated processors test their counter too.
struct ForcedCounter : CycleClock {
  ForcedCounter() : CycleClock(clock_detail::Counter(clock_detail::counter_source)) {}
};

struct CoarseClock {
  std::int64_t now() const { return MonotonicClock{}.now() / 100000; }
  double seconds_per_tick() const { return 1e-4; }
};

}  // namespace

TEST_CASE_TEMPLATE("a clock's reading lies between the monotonic readings around it", Clock,
                   CycleClock, ForcedCounter, pintick::omp::Clock, std::chrono::steady_clock) {
  const Clock clock{};
  const Stopwatch<> outer;
  const Stopwatch<Clock> watch(clock);
  const Stopwatch<> inner;
  usleep(20000);
  const double least = inner.seconds();
  const double reading = watch.seconds();
  CHECK(reading >= 0.998 * least);
  CHECK(reading <= 1.002 * outer.seconds());
  const ClockInfo info = clock_info(clock);
  CHECK(info.resolution > 0);
  CHECK(info.cost > 0);
}

TEST_CASE("thread CPU time stands still during sleep") {
  const Stopwatch<ThreadCpuClock> watch;
  usleep(50000);
  CHECK(watch.seconds() < 0.025);
}

TEST_CASE("the cycle clock falls back, and says so, where the kernel distrusts the counter") {
  const CycleClock fallback{clock_detail::Counter("hpet")};
  CHECK_FALSE(fallback.uses_counter());
  CHECK(support::contains(clock_info(fallback).note, "hpet"));
  const auto before = MonotonicClock{}.now();
  const auto reading = fallback.now();
  CHECK((before <= reading && reading <= MonotonicClock{}.now()));
  CHECK(clock_info(ForcedCounter{}).note.empty());
}

TEST_CASE("resolution is measured, not taken from the tick") {
  CHECK(clock_info(CoarseClock{}).resolution == doctest::Approx(1e-4).scale(0));
}

TEST_CASE("a stopwatch pauses and laps, and a scoped timer adds up") {
  double time = 10;
  double total = 1;
  Stopwatch watch{ScriptedClock{&time}};
  {
    const ScopedTimer timer{total, ScriptedClock{&time}};
    time += 2;
    watch.pause();
    time += 5;
    watch.resume();
    time += 1;
  }
  CHECK(total == 9);
  CHECK(watch.lap() == 3);
  time -= 4;
  CHECK(watch.seconds() == -4);
}

TEST_CASE("unsigned ticks that run backwards give a negative time") {
  const MonotonicClock clock;
  CHECK(clock_detail::seconds_between(clock, std::uint64_t{3000000000},
                                      std::uint64_t{1400000000}) == doctest::Approx(-1.6));
}
