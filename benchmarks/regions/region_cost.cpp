// The cost of a region against the two bare counter reads that it cannot do without. Each sample of
// a case sits between two of the floor, and the median ratio is quoted.

#include <omp.h>

#include <cstdio>
#include <vector>

#include "pintick/base/units.hpp"
#include "pintick/clock/cycle_clock.hpp"
#include "pintick/clock/keep.hpp"
#include "pintick/region.h"
#include "pintick/stats/summary.hpp"

#ifdef WITH_GPTL
#include <gptl.h>
#endif

namespace {

constexpr int regions_per_pass = 32;

// Written out, because each PINTICK_REGION must be a call site with a literal of its own.
// clang-format off
#define FOUR(time, stem) time(stem "a") time(stem "b") time(stem "c") time(stem "d")
#define SIBLINGS(time) \
  FOUR(time, "fft_") FOUR(time, "hamiltonian_") FOUR(time, "mix_") FOUR(time, "orthogonalise_") \
  FOUR(time, "density_") FOUR(time, "project_") FOUR(time, "io_") FOUR(time, "forces_")
#define SCOPE(name) { PINTICK_REGION(name); }
#define PAIR(name) pintick_begin(name); pintick_end(name);
#define PADDED(name) \
  pintick_detail_begin_padded(name, sizeof(name) - 1); pintick_detail_end_padded(name, sizeof(name) - 1);
// clang-format on

void bare_reads() {
  for (int i = 0; i < regions_per_pass; ++i) {
    const auto start = pintick::clock_detail::read_counter();
    pintick::keep(pintick::clock_detail::read_counter() - start);
  }
}

void one_scope() {
  for (int i = 0; i < regions_per_pass; ++i) SCOPE("hamiltonian")
}
void sibling_scopes() { SIBLINGS(SCOPE) }
void one_string() {
  for (int i = 0; i < regions_per_pass; ++i) {
    PAIR("hamiltonian")
  }
}
void sibling_strings() { SIBLINGS(PAIR) }
void sibling_fortran_strings() { SIBLINGS(PADDED) }

#ifdef WITH_GPTL
void gptl_handle() {
  thread_local int handle = 0;  // The first start fills it in.
  for (int i = 0; i < regions_per_pass; ++i) {
    GPTLstart_handle("hamiltonian", &handle);
    GPTLstop_handle("hamiltonian", &handle);
  }
}
void gptl_string() {
  for (int i = 0; i < regions_per_pass; ++i) {
    GPTLstart("hamiltonian");
    GPTLstop("hamiltonian");
  }
}
#endif

double measure_region_cost(void (*pass)()) {
  constexpr int passes = 200;
  const double start = omp_get_wtime();
  for (int i = 0; i < passes; ++i) pass();
  return (omp_get_wtime() - start) / (passes * regions_per_pass);
}

struct Case {
  const char* name;
  void (*pass)();
  double target;  // 0 for another tool.
  std::vector<double> times{};
  std::vector<double> floors{};
  std::vector<double> ratios{};
};

// The cases take turns, so that a slow spell of the machine falls on all alike.
std::vector<Case> measure_cases() {
  std::vector<Case> cases{{"PINTICK_REGION", one_scope, 1.2},
                          {"PINTICK_REGION, 32 siblings", sibling_scopes, 1.2},
                          {"begin and end", one_string, 1.5},
                          {"begin and end, 32 siblings", sibling_strings, 1.5},
                          {"Fortran's entry, 32 siblings", sibling_fortran_strings, 1.5}};
#ifdef WITH_GPTL
  cases.push_back({"GPTL, by handle", gptl_handle, 0});
  cases.push_back({"GPTL, by name", gptl_string, 0});
#endif
  for (int round = 0; round < 601; ++round) {
    for (Case& timed : cases) {
      const double before = measure_region_cost(bare_reads);
      timed.times.push_back(measure_region_cost(timed.pass));
      timed.floors.push_back((before + measure_region_cost(bare_reads)) / 2);
      timed.ratios.push_back(timed.times.back() / timed.floors.back());
    }
  }
  return cases;
}

}  // namespace

int main() {
#ifdef WITH_GPTL
  // Its fastest clock, which is the same counter.
  if (GPTLsetutr(GPTLnanotime) != 0 || GPTLinitialize() != 0) return 1;
#endif
  if (!pintick::CycleClock{}.uses_counter()) std::puts(pintick::CycleClock{}.note().c_str());
  std::printf("%-30s %7s %7s %7s %6s %6s\n", "case", "thread", "ns", "floor", "ratio", "target");
  PINTICK_REGION("parent");
  for (const int threads : {1, 2}) {
#pragma omp parallel num_threads(threads)
    {
      const std::vector<Case> cases = measure_cases();
#pragma omp critical
      for (const Case& timed : cases) {
        const double ratio = pintick::median(timed.ratios);
        std::printf("%-30s %2d of %d %7.1f %7.1f %6.2f %6s%s\n", timed.name,
                    omp_get_thread_num() + 1, threads, 1e9 * pintick::median(timed.times),
                    1e9 * pintick::median(timed.floors), ratio,
                    timed.target > 0 ? pintick::text::rounded(timed.target).c_str() : "-",
                    timed.target > 0 && ratio > timed.target ? "  missed" : "");
      }
    }
  }
}
