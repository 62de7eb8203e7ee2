#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "pintick/measure/loop.hpp"
#include "pintick/os/cgroup/cgroup.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/procfs/cpu_times.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/report/output.hpp"
#include "pintick/rules/measurement/disturbed.hpp"
#include "support/support.hpp"

using namespace pintick;
using support::alarms;

namespace {

void arithmetic() {
  for (int i = 0; i < 500; ++i) keep(i);
}

Result busy_for(double seconds) {
  return Loop{MonotonicClock{}, NoSync{}, ForSeconds{seconds}}.run("busy", arithmetic);
}

// The calling thread sleeps meanwhile, and so competes with nobody.
Result busy_on_a_worker() {
  std::atomic<bool> done{false};
  std::thread worker([&] {
    while (!done) arithmetic();
  });
  const Result result =
      Loop{MonotonicClock{}, NoSync{}, ForSamples{2}}.run("asleep", [] { usleep(50000); });
  done = true;
  worker.join();
  return result;
}

std::string cause_of_disturbance(const Result& result) {
  const auto* found = support::find(result.findings, "disturbed");
  return found ? found->cause : "";
}

struct OnOneCpu {
  cpu_set_t original{};
  int cpu = sched_getcpu();

  OnOneCpu() {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(cpu), &one);
    sched_getaffinity(0, sizeof original, &original);
    sched_setaffinity(0, sizeof one, &one);
  }
  ~OnOneCpu() { sched_setaffinity(0, sizeof original, &original); }
};

}  // namespace

// It needs an idle core, so CMakeLists.txt runs it apart from the others.
TEST_CASE_FIXTURE(OnOneCpu, "a spinner on the measured core is a disturbance and quiet is not" *
                                doctest::skip()) {
  CHECK(alarms(measure("quiet", arithmetic).findings) == "");
  CHECK(alarms(busy_for(0.2).findings) == "");

  const pid_t spinner = fork();
  if (spinner == 0) {
    alarm(20);
    for (;;) arithmetic();
  }
  const Result brief = measure("brief", arithmetic);
  const Result longer = busy_for(0.2);
  const Result handed_over = busy_on_a_worker();
  kill(spinner, SIGKILL);
  waitpid(spinner, nullptr, 0);

  CHECK(alarms(brief.findings) == "disturbed");
  CHECK(alarms(longer.findings) == "disturbed");
  CHECK(longer.ranks.at(0).evidence.wait_cpu == cpu);
  CHECK(longer.placement.at(0).cpus == CpuSet{cpu});
  CHECK(support::contains(cause_of_disturbance(longer), "Another thread or process"));
  CHECK(support::contains(cause_of_disturbance(handed_over), "Another thread or process"));
}

TEST_CASE_FIXTURE(OnOneCpu, "threads that share a CPU are not blamed on another process") {
  std::atomic<bool> done{false};
  std::thread rival([&] {
    while (!done) arithmetic();
  });
  const Result result = busy_for(0.2);
  done = true;
  rival.join();
  CHECK(support::contains(
      cause_of_disturbance(result),
      "2 of the measurement's own threads are confined to CPU " + std::to_string(cpu) + ','));
}

TEST_CASE("a crowd explains a wait only on its own host and CPUs, and only so much of it") {
  const auto cause = [](double waited, const std::vector<ThreadPlace>& placement) {
    RankResult rank{0, "a"};
    rank.evidence = {1, waited, 1};
    return rules_detail::diagnose_disturbance({rank}, placement).at(0).cause;
  };
  const ThreadPlace own{0, 0, "a", CpuSet{1}};
  const ThreadPlace free{0, 0, "a", CpuSet::parse("0-1")};
  const ThreadPlace beside{0, 1, "a", CpuSet{0}};
  const std::string another = "Another thread or process is running on CPU 1.";
  CHECK(cause(0.5, {own, {1, 0, "a", CpuSet{1}}}) ==
        "2 of the measurement's own threads are confined to CPU 1, and take turns.");
  CHECK(cause(0.5, {free, free, free}) ==
        "3 of the measurement's own threads are confined to CPUs 0-1, and take turns.");
  CHECK(support::contains(cause(0.67, {own, own}), "other work may run there too"));
  CHECK(cause(0.5, {own, {1, 0, "b", CpuSet{1}}}) == another);
  CHECK(cause(0.5, {own, beside, beside}) == another);
  CHECK(cause(0.5, {free, free}) == another);
}

TEST_CASE("pages that come from the disk are swapping, and cached ones are not") {
  constexpr std::size_t size = 1 << 20;
  const std::string path = "evidence_test_pages";
  write_file(path, std::string(size, 'x'));
  const int file = open(path.c_str(), O_RDONLY);
  fsync(file);
  auto* pages = static_cast<char*>(mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0));
  madvise(pages, size, MADV_RANDOM);
  const auto touch = [&] {
    for (std::size_t at = 0; at < size; at += 4096) keep(+pages[at]);
  };
  const auto evict = [&] {
    madvise(pages, size, MADV_DONTNEED);
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  };
  Loop loop{MonotonicClock{}, NoSync{}, ForSamples{4}};
  const auto faults_before = os_detail::major_faults();
  const Result cold = loop.run("cold", touch, Setup{evict});
  if (!support::lacks(os_detail::major_faults() == faults_before,
                      "the build folder is not on a disk")) {
    CHECK(support::find(cold.findings, "swapping"));
  }
  CHECK_FALSE(support::find(loop.run("cached", touch).findings, "swapping"));
  munmap(pages, size);
  close(file);
  std::remove(path.c_str());
}

TEST_CASE("limits on a parent group are found under cgroup v2") {
  mkdir("evidence_cgroup", 0700);
  mkdir("evidence_cgroup/job", 0700);
  write_file("evidence_cgroup/job/cpu.stat",
             "nr_periods 9\nnr_throttled 3\nthrottled_usec 159000\n");
  write_file("evidence_cgroup/job/memory.max", "1000\n");
  write_file("evidence_cgroup/job/memory.stat", "anon 300\nfile 600\n");
  write_file("evidence_cgroup/memory.max", "max\n");
  const os_detail::Cgroup job("0::/job/step\n", "evidence_cgroup");
  const os_detail::Cgroup other("0::/other\n", "evidence_cgroup");
  CHECK(job.memory_left() == 700);
  CHECK(other.memory_left() == base_detail::unbounded);
  const auto found = job.throttling();
  CHECK(found.periods == 3);
  CHECK(found.seconds == doctest::Approx(0.159));
  CHECK(other.throttling().periods == 0);
}

TEST_CASE("steal and migrations count only when they are large enough to matter") {
  CHECK(os_detail::CpuTimes("cpu  1 2\ncpu1 1 2 3 4 5 6 7 250 0 0\ncpu10 0 0 0 0 0 0 0 9 0 0\n")
            .stolen(1) == 2.5);
  RankResult rank;
  rank.time.median = rank.time.mean = 1;
  rank.evidence.seconds = 1;
  rank.evidence.steal_seconds = 0.02;
  rank.evidence.migrations = 500;
  CHECK(rules_detail::diagnose_disturbance({rank}).empty());
  rank.time.mean = 1.3;
  CHECK(support::contains(rules_detail::diagnose_disturbance({rank}).at(0).message, "500 times"));
  rank.evidence.steal_seconds = 0.3;
  CHECK(support::contains(rules_detail::diagnose_disturbance({rank}).at(0).message, "30%"));
}

TEST_CASE("an unoptimised build is flagged") {
  CHECK(support::find(busy_for(0.002).findings, "unoptimised"));
}

// quota.sh runs these inside a control group.
TEST_CASE("under a tight quota" * doctest::skip()) {
  CHECK(support::find(busy_for(0.4).findings, "throttled"));
}

TEST_CASE("under a loose quota" * doctest::skip()) { CHECK(alarms(busy_for(0.3).findings) == ""); }
