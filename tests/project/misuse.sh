#!/usr/bin/env bash
# Each misuse of the templates gives exactly one error, which names the mistake.
source "$(dirname "$0")/../support/common.sh"
compile=("$1" -std=c++20 -fsyntax-only -DPINTICK_COMPILED -I "$PINTICK_SOURCE/include")

# One compilation has all cases, since parsing the headers takes most of the time.
: >expected_errors
cat >misuse.cpp <<'END'
#include <pintick/measure/loop.hpp>
#include <pintick/placement/plan.hpp>
using namespace pintick;
template <class Clock, class Sync = NoSync, class Stop = UntilPrecise>
auto run() { return Loop{Clock{}, Sync{}, Stop{}}.run("", [] {}); }
END
# add_case ERROR_PATTERN CODE
add_case() {
  echo "$1" >>expected_errors
  echo "namespace case_$(wc -l <expected_errors) { $2 }" >>misuse.cpp
}
add_case 'a clock needs now' 'struct C {}; auto r = run<C>();'
add_case 'a clock needs now' 'struct C { long now(); double second_per_tick(); }; auto r = run<C>();'
add_case 'a clock needs now' 'struct C { long now(); double seconds_per_tick; }; auto r = run<C>();'
for sync in '{}' ': NoSync { void agree(std::vector<double>); }' ': NoSync { bool allows_batches(); }' \
  ': NoSync { template <class Timed> void sample(Timed&&); }'; do
  add_case 'a Sync policy derives' "struct S $sync; auto r = run<MonotonicClock, S>();"
done
add_case 'agre.*override' 'struct S : NoSync { void agre(std::vector<double>&) override; };'
add_case 'a Stop policy needs' 'struct S { int more(const Progress&); }; auto r = run<MonotonicClock, NoSync, S>();'
add_case 'only Setup and Wait may follow' 'auto r = measure("x", [] {}, [] {});'
add_case 'give the work a unit' 'auto r = measure("x", 2e9, [] {});'
add_case 'say what the number counts' 'auto p = plan(Machine{}, Compact{}, 4);'
add_case 'a placement policy needs' 'struct P { int place(); }; auto p = plan(Machine{}, exclude_os_core(P{}));'

expect_status 1 "${compile[@]}" misuse.cpp
grep 'error: ' err >errors
[[ $(wc -l <errors) == $(wc -l <expected_errors) ]] || fail "expected one error for each case: $(cat errors)"
while read -r count pattern; do
  [[ $(grep -cE "$pattern" errors) == "$count" ]] || fail "expected $count of '$pattern': $(cat errors)"
done < <(sort expected_errors | uniq -c)

# Their healthy twins: unusual, but valid.
cat >valid.cpp <<'END'
#include <chrono>
#include <functional>
#include <pintick/measure/loop.hpp>
using namespace pintick;
struct Empty : NoSync {};
struct Helpers final : NoSync {
  void start() {}
  void allow_batches() { batches = true; }
  bool allows_batches() const override { return batches; }
  void agree(std::vector<double>&) {}
  double sample(std::function<double()> timed, int = 0) { return timed(); }
  bool batches = false;
};
struct OwnSeconds {
  double now() const { return 5 * seconds_per_tick; }
  double seconds_per_tick = 1e-9;
  const char* name = "own";
};
struct Fixed {
  static constexpr int budget = 1;
  int more(Progress) const { return 0; }
};
auto empty = Loop<std::chrono::steady_clock, Empty>{}.run("", [] {});
auto unusual = Loop<OwnSeconds, Helpers, Fixed>{}.run("", [] {});
END
expect_status 0 "${compile[@]}" -Wall -Wextra -Werror valid.cpp

# A scope guard that is a temporary ends at once, and so guards nothing.
cat >guards.cpp <<'END'
#include <pintick/clock/stopwatch.hpp>
#include <pintick/omp/scoped_pin.hpp>
#include <pintick/os/affinity/thread_pin.hpp>
namespace pt = pintick;
void guard(const pt::Plan& plan, double& total) {
  pt::omp::ScopedPin NAME(team){plan};
  pt::ThreadPin NAME(planned){plan, 0};
  pt::ThreadPin NAME(listed){plan.cpus()};
  pt::ScopedTimer NAME(timer){total};
  pt::omp::ScopedPin{plan}.keep();
}
END
expect_status 0 "${compile[@]}" -fopenmp '-DNAME(name)=' guards.cpp
[[ $(grep -c 'warning.*ends at once; give it a name' err) == 4 ]] || fail "expected 4 warnings: $(cat err)"
expect_status 0 "${compile[@]}" -fopenmp '-DNAME(name)=name' -Wall -Wextra -Werror guards.cpp
