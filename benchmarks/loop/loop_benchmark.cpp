// The measurement loop against Google Benchmark: time to an answer, spread between launches, and
// what the loop adds to a call. It launches itself, alternating the two.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <pintick/pintick.hpp>
#include <string>
#include <vector>

namespace pt = pintick;

namespace {

// About 1 us of dependent multiplications.
[[gnu::noinline]] void work() {
  std::uint64_t value = 3;
  for (int i = 0; i < 1000; ++i) {
    value *= value;
    __asm__ __volatile__("" : "+r"(value));
  }
}

struct Catcher : benchmark::BenchmarkReporter {
  double seconds = 0;
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    seconds = runs.front().real_accumulated_time / static_cast<double>(runs.front().iterations);
  }
};

double with_google_benchmark() {
  benchmark::RegisterBenchmark("work", [](benchmark::State& state) {
    for ([[maybe_unused]] auto _ : state) work();
  });
  Catcher catcher;
  benchmark::RunSpecifiedBenchmarks(&catcher);
  return catcher.seconds;
}

struct Launches {
  std::string tool;
  std::vector<double> answers{};
  std::vector<double> waits{};

  void launch(const std::string& program) {
    std::FILE* child = popen((pt::text::shell_word(program) + ' ' + tool).c_str(), "r");
    double answer = 0;
    double wait = 0;
    if (!child || std::fscanf(child, "%lf %lf", &answer, &wait) != 2)
      throw pt::Error("a launch failed");
    pclose(child);
    answers.push_back(answer);
    waits.push_back(wait);
  }

  void print() const {
    const pt::Summary answer = pt::summarise(answers);
    const pt::Summary wait = pt::summarise(waits);
    std::vector<double> deviations;
    for (const double each : answers) deviations.push_back(std::fabs(each / answer.median - 1));
    const pt::Summary spread = pt::summarise(deviations);
    std::printf("%-8s says %s in %s (p95 %s); launches deviate by %.2f%% (median), %.2f%% (mean)\n",
                tool.c_str(), pt::text::seconds(answer.median).c_str(),
                pt::text::seconds(wait.median).c_str(), pt::text::seconds(wait.p95).c_str(),
                100 * spread.median, 100 * spread.mean);
  }
};

template <class Clock>
void print_clock(Clock clock) {
  const pt::ClockInfo info = pt::clock_info(clock);
  std::printf("%-10s clock: step %s, read %s\n", info.name.c_str(),
              pt::text::seconds(info.resolution).c_str(), pt::text::seconds(info.cost).c_str());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) {
    const pt::Stopwatch watch;
    const bool ours = argv[1] == std::string("pintick");
    const double answer = ours ? pt::measure("work", work).time.median : with_google_benchmark();
    std::printf("%g %g\n", answer, watch.seconds());
    return 0;
  }

  Launches tools[] = {{"pintick"}, {"google"}};
  for (int round = 0; round < 31; ++round) {
    for (Launches& tool : tools) tool.launch(argv[0]);
  }
  for (const Launches& tool : tools) tool.print();

  const double empty = pt::measure("empty", [] {}).time.median;
  const pt::Result timed = pt::measure("work", work);
  std::printf("added to a call: %s for the loop, %s for the clock\n",
              pt::text::seconds(empty).c_str(),
              pt::text::seconds(timed.clock.cost / static_cast<double>(timed.batch)).c_str());
  print_clock(pt::MonotonicClock{});
  print_clock(pt::CycleClock{});
  print_clock(pt::ThreadCpuClock{});
}
