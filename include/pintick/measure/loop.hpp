#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "pintick/base/error.hpp"
#include "pintick/clock/clock_info.hpp"
#include "pintick/clock/clock_policy.hpp"
#include "pintick/clock/keep.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/measure/hooks.hpp"
#include "pintick/measure/loop_measurements.hpp"
#include "pintick/measure/loop_options.hpp"
#include "pintick/measure/loop_task.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/measure/sweep.hpp"
#include "pintick/measure/sync.hpp"
#include "pintick/measure/sync_policy.hpp"
#include "pintick/records/comparison.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/result.hpp"

namespace pintick {
namespace measure_detail {

// Each source file has its own. The linker keeps one copy of a template for each set of arguments,
// and two files may time bodies of the same type. So every template between the user's call and
// the timed span takes this as an argument, which gives -O0 and -O2 copies different names.
#ifdef __OPTIMIZE__
constexpr bool file_is_optimised = true;
#else
constexpr bool file_is_optimised = false;
#endif

}  // namespace measure_detail

// Clock x Sync x Stop around a body. Under MPI, run, compare and sweep are collective. What a body
// throws goes to the Sync policy's abort(), and then to the caller.
template <class Clock = MonotonicClock, class Sync = NoSync, class Stop = UntilPrecise>
class Loop {
  static_assert(ClockPolicy<Clock>,
                "a clock needs now() that returns floating-point seconds, a std::chrono time "
                "point, or integer ticks together with seconds_per_tick()");
  static_assert(SyncPolicy<Sync>,
                "a Sync policy derives from pintick::NoSync, keeps the signatures of its hooks "
                "(mark them override), and has a sample(timed) that returns seconds");
  static_assert(StopPolicy<Stop>,
                "a Stop policy needs more(const pintick::Progress&) and a variable budget");
  // Code that uses a policy is left out if this is false, so that a mistake gives one error.
  static constexpr bool is_valid = ClockPolicy<Clock> && SyncPolicy<Sync> && StopPolicy<Stop>;

 public:
  Loop() : Loop(Clock{}) {}
  // Throws Error for a batch of 0, or for a mean over ranks that the Sync policy cannot give.
  explicit Loop(Clock clock, Sync sync = Sync{}, Stop stop = Stop{}, LoopOptions options = {})
      : clock_(std::move(clock)),
        sync_(std::move(sync)),
        stop_(std::move(stop)),
        options_(options) {
    if (options_.batch)
      measure_detail::require_positive(static_cast<double>(*options_.batch), "the batch size");
    if (options_.reduction == Reduction::mean_of_ranks && !measure_detail::CanAverage<Sync>)
      throw Error("for the mean of the ranks, give the Sync policy average_over_ranks(values)");
  }

  // Times one body. The hooks are Setup and Wait, in any order.
  template <class Body, class... Hooks, bool optimised = measure_detail::file_is_optimised>
  Result run(const std::string& name, const Work& work, Body&& body, Hooks... hooks) {
    Result result{name, {}, work};
    measure<Hooks...>(
        Kind::run, 1, optimised, &stop_, &result,
        [&](std::size_t, std::uint64_t batch) { return this->sample(batch, body, hooks...); });
    return result;
  }

  template <class Body, class... Hooks, bool = measure_detail::file_is_optimised>
    requires std::invocable<Body&>
  Result run(const std::string& name, Body&& body, Hooks... hooks) {
    return run(name, Work{}, body, std::move(hooks)...);
  }

  // Work without a unit does not compile.
  template <class Number, class... Arguments>
    requires std::is_arithmetic_v<Number>
  Result run(const std::string& /*name*/, Number /*work*/, Arguments&&... /*arguments*/) {
    static_assert(!std::is_arithmetic_v<Number>,
                  "give the work a unit: pintick::Flops{n}, Bytes{n} or Work{n, \"cells\"}");
    return {};
  }

  // Times two bodies in turn. The Stop policy sees the ratio of their times. The hooks serve both.
  template <class First, class Second, class... Hooks,
            bool optimised = measure_detail::file_is_optimised>
  Comparison compare(const std::string& first_name, First&& first, const std::string& second_name,
                     Second&& second, Hooks... hooks) {
    Result results[] = {{first_name}, {second_name}};
    const Summary ratio = measure<Hooks...>(
        Kind::compare, 2, optimised, &stop_, results, [&](std::size_t point, std::uint64_t batch) {
          return point == 0 ? this->sample(batch, first, hooks...)
                            : this->sample(batch, second, hooks...);
        });
    return {std::move(results[0]), std::move(results[1]), ratio};
  }

  // Times body(value) for each value, interleaved, and gives a curve and a Result for each point.
  // work_of(value) is what one call gets done. A hook gets the value too, if it takes one. Each
  // point has its own copy of the Stop policy, and the budget is for all of them together.
  template <class Value = std::size_t, class WorkOf, class Body, class... Hooks,
            bool optimised = measure_detail::file_is_optimised>
    requires std::invocable<Body&, const Value&>
  Report sweep(const std::string& name, const std::string& x_name, const std::vector<Value>& values,
               WorkOf&& work_of, Body&& body, Hooks... hooks) {
    std::vector<Result> results;
    results.reserve(values.size());
    for (const Value& value : values) results.push_back({name, {}, work_of(value)});
    std::vector<Stop> stops(values.size(), stop_);
    measure<Hooks...>(Kind::sweep, values.size(), optimised, stops.data(), results.data(),
                      [&](std::size_t point, std::uint64_t batch) {
                        const Value& value = values[point];
                        const auto call = [&]() -> decltype(auto) { return body(value); };
                        return this->sample(batch, call,
                                            measure_detail::with_value(hooks, value)...);
                      });
    Report report;
    for (std::size_t i = 0; i < values.size(); ++i) {
      measure_detail::add_point(report, name, x_name, static_cast<double>(values[i]), results[i]);
    }
    return report;
  }

  template <class Value = std::size_t, class Body, class... Hooks,
            bool = measure_detail::file_is_optimised>
    requires(measure_detail::is_any_hook<Hooks> && ...)
  Report sweep(const std::string& name, const std::string& x_name, const std::vector<Value>& values,
               Body&& body, Hooks... hooks) {
    const auto no_work = [](const Value&) { return Work{}; };
    return sweep(name, x_name, values, no_work, body, std::move(hooks)...);
  }

  Sync& sync() { return sync_; }
  Stop& stop() { return stop_; }

 private:
  using Kind = measure_detail::LoopTask::Kind;

  template <class Sample>
  struct Calls final : measure_detail::LoopCalls {
    Loop& loop;
    Stop* stops;  // One for each point that is asked.
    Sample& sample_point;

    Calls(Loop& owner, Stop* each, Sample& take) : loop(owner), stops(each), sample_point(take) {}

    double sample(std::size_t point, std::uint64_t batch) override {
      return sample_point(point, batch);
    }
    double more(std::size_t point, const Progress& progress) override {
      Progress copy = progress;  // A policy may take it by reference.
      return static_cast<double>(stops[point].more(copy));
    }
    const ClockInfo& clock() override {
      if (!loop.clock_info_) loop.clock_info_ = clock_info(loop.clock_);
      return *loop.clock_info_;
    }
  };

  // Measures `point_count` points into `results`, and returns a comparison's ratio.
  template <class... Hooks, class Sample>
  Summary measure(Kind kind, std::size_t point_count, bool optimised, Stop* stops, Result* results,
                  Sample sample_point) {
    static_assert((measure_detail::is_any_hook<Hooks> && ...),
                  "only Setup and Wait may follow the body");
    if constexpr (is_valid) {
      const measure_detail::LoopTask task{
          .sync = sync_,
          .kind = kind,
          .points = point_count,
          .options = options_,
          .budget = static_cast<double>(stop_.budget),
          .runs_to_budget = std::is_same_v<Stop, ForSeconds>,
          .may_batch = !options_.batch && sync_.allows_batches() &&
                       !(measure_detail::is_hook<Setup, Hooks> || ...),
          .single_process = measure_detail::SingleProcess<Sync>,
          .idle_sync = measure_detail::IdleSync<Sync>,
          .optimised = optimised};
      Calls<Sample> calls(*this, stops, sample_point);
      return measure_detail::run_loop(task, calls, results);
    } else {
      return {};
    }
  }

  template <class Body, class... Hooks, bool = measure_detail::file_is_optimised>
  double sample(std::uint64_t batch, Body& body, Hooks&&... hooks) {
    (measure_detail::call_if<Setup>(hooks), ...);
    (measure_detail::call_if<Wait>(hooks), ...);
    if constexpr (is_valid) {
      return sync_.sample([&] { return this->time_calls(batch, body, hooks...); });
    } else {
      return 0;
    }
  }

  template <class Body, class... Hooks, bool = measure_detail::file_is_optimised>
  double time_calls(std::uint64_t batch, Body& body, Hooks&... hooks) {
    const auto start = clock_.now();
    for (; batch > 0; --batch) {
      if constexpr (std::is_void_v<decltype(body())>) {
        body();
      } else {
        keep(body());
      }
      // Keeps the compiler from merging the calls of a batch into one.
      __asm__ __volatile__("" ::: "memory");
    }
    (measure_detail::call_if<Wait>(hooks), ...);
    const auto end = clock_.now();
    return clock_detail::seconds_between(clock_, start, end);
  }

  Clock clock_;
  Sync sync_;
  Stop stop_;
  LoopOptions options_;
  std::optional<ClockInfo> clock_info_;
};

// Times a body on this thread, to 1%. Takes what Loop::run takes.
template <class... Arguments, bool = measure_detail::file_is_optimised>
Result measure(const std::string& name, Arguments&&... arguments) {
  return Loop<>{}.run(name, std::forward<Arguments>(arguments)...);
}

// Times two bodies in turn on this thread, to 1%. Takes what Loop::compare takes.
template <class First, class... Arguments, bool = measure_detail::file_is_optimised>
Comparison compare(const std::string& first_name, First&& first, Arguments&&... arguments) {
  return Loop<>{}.compare(first_name, first, std::forward<Arguments>(arguments)...);
}

}  // namespace pintick
