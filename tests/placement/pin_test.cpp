#include <omp.h>
#include <sys/mman.h>

#include <atomic>
#include <thread>

#include "pintick/audit/audit.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/mpi/hwloc/plan.hpp"
#include "pintick/mpi/omp/team_audit.hpp"
#include "pintick/omp/first_touch.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/omp/team_tasks.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/launch_mask.hpp"
#include "pintick/os/affinity/memory.hpp"
#include "pintick/os/affinity/thread_pin.hpp"
#include "pintick/placement/plan.hpp"
#include "pintick/placement/policies.hpp"
#include "pintick/placement/restrictions.hpp"
#include "support/support.hpp"

using namespace pintick;
using support::contains;
using support::error_of;

namespace {

std::vector<CpuSet> team_masks() {
  std::vector<CpuSet> masks;
  for (const int task : pintick::omp::team_tasks()) masks.push_back(thread_cpus(task));
  return masks;
}

// Returns the masks of a team of `thread_count`.
std::vector<CpuSet> run_region(int thread_count) {
  std::vector<CpuSet> masks(static_cast<std::size_t>(thread_count));
#pragma omp parallel num_threads(thread_count)
  masks[static_cast<std::size_t>(omp_get_thread_num())] = thread_cpus();
  return masks;
}

// libgomp ends the two workers that this region leaves out. Returns once they are gone.
void shrink_team() {
  const std::vector<int> tasks = pintick::omp::team_tasks();
  run_region(2);
  constexpr int timeout_ms = 1000;  // Other runtimes keep their workers.
  for (int waited_ms = 0; waited_ms < timeout_ms; ++waited_ms) {
    if (thread_cpus(tasks[2]).empty() && thread_cpus(tasks[3]).empty()) return;
    usleep(1000);
  }
}

// Four threads on two CPUs, with the last two away from the first.
Plan plan_two_pairs() {
  const CpuSet cpus = launch_mask();
  return plan(this_machine(),
              oversubscribe(List{{cpus.front(), cpus.front(), cpus.back(), cpus.back()}}),
              Threads{4});
}

}  // namespace

TEST_CASE("a team is pinned, and restored") {
  const std::vector<CpuSet> before = team_masks();
  const Plan planned = plan(this_machine(), oversubscribe(Scatter{}), Threads{4});
  {
    pintick::omp::ScopedPin pin{planned};
    CHECK((team_masks() == planned.places()));
    CHECK(pin.repair() == 0);
    // libgomp drops two workers here, and later makes new ones on the first thread's CPU.
    omp_set_num_threads(2);
    CHECK(team_masks().size() == 2);
    omp_set_num_threads(4);
    const bool lost = team_masks() != planned.places();
    CHECK((pin.repair() > 0) == lost);
    CHECK((team_masks() == planned.places()));
  }
  CHECK((team_masks() == before));
}

TEST_CASE("a loop times a pinned team after a smaller one") {
  if (support::lacks(thread_cpus().size() < 2, "needs two CPUs")) return;
  const Plan planned = plan_two_pairs();
  const pintick::omp::ScopedPin pin{planned};
  Loop loop{MonotonicClock{}, NoSync{}, ForSamples{4}, LoopOptions{1, 1}};
  int misplaced_count = 0;
  const auto run_whole_team = [&] { misplaced_count += run_region(4) == planned.places() ? 0 : 1; };

  SUBCASE("that never ran") { loop.run("whole", run_whole_team); }
  SUBCASE("that ran before the loop") {
    shrink_team();
    loop.run("whole", run_whole_team);
  }
  SUBCASE("that ran before an inner pin") {
    shrink_team();
    {
      const pintick::omp::ScopedPin inner{plan(this_machine(), Compact{}, Threads{1})};
    }
    loop.run("whole", run_whole_team);
  }
  SUBCASE("that is the other body") { loop.compare("half", shrink_team, "whole", run_whole_team); }
  CHECK(misplaced_count == 0);
}

TEST_CASE("without a loop, new workers are not confined to the first thread's CPU") {
  const CpuSet initial_mask = thread_cpus();
  if (support::lacks(initial_mask.size() < 2, "needs two CPUs")) return;
  const Plan planned = plan_two_pairs();
  {
    pintick::omp::ScopedPin pin{planned};
    shrink_team();
    CHECK(run_region(4)[3].contains(initial_mask.back()));
    CHECK(launch_mask().str() == initial_mask.str());
    pin.repair();
    CHECK((run_region(4) == planned.places()));
  }
  CHECK(thread_cpus().str() == initial_mask.str());
}

TEST_CASE("a plain thread is pinned, and a mask that the kernel would trim is refused") {
  const CpuSet before = thread_cpus();
  {
    const ThreadPin pin{plan(this_machine(), List{{before.back()}}), 0};
    CHECK(thread_cpus().str() == std::to_string(before.back()));
  }
  CHECK(contains(error_of([&] { const ThreadPin pin{CpuSet{before.front(), 60000}}; }), "60000"));
  CHECK(thread_cpus().str() == before.str());
}

TEST_CASE("a plan made under a pin has all the CPUs that the process was given") {
  const CpuSet initial_mask = thread_cpus();
  if (support::lacks(initial_mask.size() < 2, "needs two CPUs")) return;
  const auto planned_cpus = [] { return plan(this_machine(), Compact{}).cpus().str(); };
  const Plan first = plan(this_machine(), Compact{}, Threads{1});
  {
    const ThreadPin pin{first, 0};
    CHECK(planned_cpus() == initial_mask.str());
  }
  {
    const pintick::omp::ScopedPin outer{first};
    const pintick::omp::ScopedPin inner{first};
    CHECK(planned_cpus() == initial_mask.str());
    CHECK(mpi::this_machine(MPI_COMM_WORLD).allowed.str() == initial_mask.str());
    std::thread([&] { CHECK(planned_cpus() == initial_mask.str()); }).join();
  }
  // The program's own choice stands, even where a pin once was.
  pin_thread(first.cpus());
  CHECK(planned_cpus() == first.cpus().str());
  pin_thread(initial_mask);
}

TEST_CASE("a smaller team inside a pin leaves that pin whole") {
  const Plan outer = plan(this_machine(), oversubscribe(Scatter{}), Threads{4});
  const pintick::omp::ScopedPin pin{outer};
  {
    const pintick::omp::ScopedPin inner{plan(this_machine(), oversubscribe(Compact{}), Threads{2})};
  }
  CHECK((team_masks() == outer.places()));
}

TEST_CASE("a plan for another machine is refused") {
  const Plan foreign = plan(load_machine("pack:1 core:1 pu:1"), Compact{});
  CHECK(
      contains(error_of([&] { const pintick::omp::ScopedPin pin{foreign}; }), "not for this one"));
  CHECK(contains(error_of([&] { const ThreadPin pin{foreign, 0}; }), "not for this one"));
}

TEST_CASE("ranks divide the CPUs, and the audit sees where they are") {
  const auto ranks = static_cast<std::size_t>(mpi::size(MPI_COMM_WORLD));
  if (support::lacks(thread_cpus().size() < ranks, "needs a CPU for each rank")) return;
  const Plan planned = mpi::plan(MPI_COMM_WORLD, Balanced{}, Threads{1});
  const pintick::omp::ScopedPin pin{planned};
  AuditOptions options;
  options.gpu = "GPU-" + std::to_string(planned.rank);
  const Report report = pintick::omp::audit(MPI_COMM_WORLD, options);
  if (!report.root) return;
  CHECK(support::alarms(report.findings) == "");
  CpuSet used;
  for (const ThreadPlace& place : report.placement) {
    if (place.idle) continue;
    used = used | place.cpus;
    CHECK(place.cpus.str() == planned.placement[static_cast<std::size_t>(place.rank)].cpus.str());
    CHECK(place.gpu.value_or("") == "GPU-" + std::to_string(place.rank));
  }
  CHECK(used.size() == ranks);
}

TEST_CASE("an error on one rank is thrown on all") {
  Machine machine = mpi::this_machine(MPI_COMM_WORLD);
  if (mpi::rank(MPI_COMM_WORLD) == mpi::size(MPI_COMM_WORLD) - 1) machine.allowed = {};
  CHECK(
      contains(error_of([&] { mpi::plan(MPI_COMM_WORLD, machine, Compact{}); }), "no CPU is left"));
}

TEST_CASE("a thread outside OpenMP counts while it works, and not while it sleeps") {
  if (support::lacks(thread_cpus().size() < 2, "needs two CPUs")) return;
  const ThreadPin pin{CpuSet{thread_cpus().front()}};
  for (const bool is_busy : {false, true}) {
    std::atomic<bool> done{false};
    std::thread other([&] {
      while (!done) {
        if (!is_busy) usleep(100000);
      }
    });
    usleep(20000);
    const Findings findings = audit().findings;
    done = true;
    other.join();
    CHECK((support::find(findings, "threads-stacked") != nullptr) == is_busy);
  }
}

TEST_CASE("first touch brings pages in and keeps their contents") {
  const std::size_t page = os_detail::page_bytes();
  auto* data = static_cast<char*>(
      mmap(nullptr, 8 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  data[page] = 7;
  pintick::omp::first_touch(data + 1, 4 * page);
  CHECK(data[page] == 7);
  // Containers often forbid the query. The QEMU test covers it on two NUMA nodes.
  PageNodes found;
  if (error_of([&] { found = page_nodes(data, 8 * page); }).empty()) CHECK(found.absent == 3);
  munmap(data, 8 * page);
}
