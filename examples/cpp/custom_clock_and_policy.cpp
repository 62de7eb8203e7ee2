// A clock and a pinning policy of your own.
//   g++ -O2 -fopenmp -I pintick/include custom_clock_and_policy.cpp -lhwloc
#include <sys/resource.h>

#include <cmath>
#include <pintick/hwloc.hpp>
#include <pintick/omp.hpp>
#include <vector>

namespace pt = pintick;

// The time that all threads together spend outside the kernel.
struct UserTime {
  double now() const {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec);
  }
  const char* name() const { return "user time"; }
  // The kernel brings other threads' times up to date only at its tick.
  double resolution() const { return 0.004; }
};

// Fills the machine from the far end, away from CPU 0. The CPUs come in compact order.
struct Backwards {
  std::vector<int> place(const std::vector<pt::Cpu>& cpus, int threads) const {
    std::vector<int> chosen;
    for (std::size_t i = 0; i < static_cast<std::size_t>(threads); ++i) {
      chosen.push_back(cpus[cpus.size() - 1 - i % cpus.size()].id);
    }
    return chosen;
  }
};

int main() {
  const pt::Plan plan = pt::plan(pt::this_machine(), Backwards{});
  pt::print(pt::to_report(plan));
  const pt::omp::ScopedPin pin{plan};

  pt::Loop loop{UserTime{}, pt::NoSync{}, pt::ForSamples{8}};
  pt::print(loop.run("roots", [] {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 1000000; ++i) sum += std::sqrt(i);
    return sum;
  }));
}
