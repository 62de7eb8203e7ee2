#include "pintick/placement/plan.hpp"

#include "machines.hpp"
#include "pintick/base/text.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/placement/emit.hpp"
#include "pintick/report/text.hpp"
#include "support/support.hpp"

using namespace pintick;
using support::contains;
using support::error_of;

namespace {

const Machine two_sockets = regular_machine(2, 4, 2);

std::string placed(const std::string& policy, int threads, int ranks = 1,
                   const Machine& machine = two_sockets) {
  return spelled(plan(machine, NamedPolicy(policy), Threads{threads}, Ranks{ranks}));
}

std::string kept(const std::string& hw_subset, const Machine& machine = two_sockets) {
  return plan(machine, subset(Compact{}, hw_subset)).cpus().str();
}

struct LastFirst {
  std::vector<int> place(const std::vector<Cpu>& cpus, int threads) const {
    std::vector<int> ids;
    for (auto cpu = cpus.rbegin(); cpu != cpus.rbegin() + threads; ++cpu) ids.push_back(cpu->id);
    return ids;
  }
};

struct AlwaysZero {
  std::vector<int> place(const std::vector<Cpu>&, int) const { return {0}; }
};

}  // namespace

TEST_CASE("the policies on two packages") {
  CHECK(placed("compact", 6) == "0 1 2 3 4 5");
  CHECK(placed("scatter", 6) == "0 8 2 10 4 12");
  CHECK(placed("balanced", 6) == "0 2 4 8 10 12");
  CHECK(placed("list:3,1,8-11", 0) == "3 1 8 9 10 11");
  CHECK(plan(two_sockets, Balanced{}).threads() == 16);
}

TEST_CASE("a user's policy is given what is left, and is checked") {
  CHECK(spelled(plan(two_sockets, within(LastFirst{}, {2, 3, 4}), Threads{2})) == "4 3");
  CHECK(contains(error_of([] { plan(two_sockets, exclude_os_core(AlwaysZero{}), Threads{1}); }),
                 "CPU 0 is outside"));
  CHECK(contains(error_of([] { plan(two_sockets, AlwaysZero{}, Threads{2}); }), "placed 1 thread"));
}

TEST_CASE("every policy leaves the Xeon Phi's OS core free") {
  std::string indexes;
  for (int id = 1; id <= 236; ++id) indexes += std::to_string(id) + ',';
  const Machine phi = load_machine("pack:1 core:60 pu:4(indexes=" + indexes + "0,237,238,239)");
  for (const char* name :
       {"compact", "scatter", "balanced", "kmp:compact", "kmp:scatter", "kmp:balanced"}) {
    for (const int threads : {0, 1, 59, 118, 236}) {
      const Plan planned = plan(phi, exclude_os_core(NamedPolicy(name)), Threads{threads});
      CHECK((planned.cpus() & CpuSet{0, 237, 238, 239}).empty());
    }
  }
  CHECK((plan(phi, Scatter{}, Threads{236}).cpus() & CpuSet{0, 237, 238, 239}).size() == 3);
}

TEST_CASE("the OS core is excluded whole, and only once") {
  Machine machine = two_sockets;
  machine.allowed = CpuSet::parse("1-5");
  CHECK(plan(machine, exclude_os_core(Compact{})).cpus().str() == "2-5");
  machine.allowed = CpuSet::parse("2-5");
  CHECK(plan(machine, exclude_os_core(Compact{})).cpus().str() == "2-5");
  CHECK(plan(machine, exclude_os_core(Compact{}, {5})).cpus().str() == "2-3");
}

TEST_CASE("ranks stay inside a NUMA node where the counts allow") {
  CHECK(placed("balanced", 2, 2) == "0 2 | 8 10");
  CHECK(placed("scatter", 2, 3) == "0 2 | 4 6 | 8 10");
  CHECK(placed("compact", 0, 3) == "0 1 2 3 | 4 5 6 7 | 8 9 10 11 12 13 14 15");
  CHECK(placed("compact", 5, 3) == "0 1 2 3 4 | 5 6 7 8 9 | 11 12 13 14 15");
  CHECK(placed("scatter", 2, 2, regular_machine(4, 2, 1)) == "0 1 | 4 5");
  CHECK(placed("list:3,1,8,9", 0, 2) == "3 1 | 8 9");
}

TEST_CASE("ranks with masks of their own") {
  const auto with = [](const std::vector<CpuSet>& masks, int threads) {
    return spelled(plan(regular_machine(1, 8, 1), masks, Compact{}, Threads{threads}));
  };
  CHECK(with({{0, 1}, {4, 5}, {0, 1}, {4, 5}}, 0) == "0 | 4 | 1 | 5");
  CHECK(with({{0, 1, 2, 3}, {2, 3, 4, 5}}, 3) == "0 1 2 | 3 4 5");
}

TEST_CASE("fast cores come first") {
  const Machine hybrid = hybrid_machine();
  CHECK(placed("scatter", 8, 1, hybrid) == "0 2 4 5 6 7 1 3");
  CHECK(placed("balanced", 1, 3, hybrid) == "0 | 2 | 4");
  CHECK(kept("1c:intel_core&2c:intel_atom@1", hybrid) == "0-1,5-6");
}

TEST_CASE("oversubscription must be asked for") {
  const Machine one = regular_machine(1, 1, 1);
  CHECK(contains(error_of([&] { plan(one, Balanced{}, Ranks{2}); }), "oversubscribe()"));
  CHECK(contains(error_of([] { placed("list:1,1", 0); }), "oversubscribe()"));
  CHECK(spelled(plan(one, oversubscribe(Balanced{}), Ranks{2})) == "0 | 0");
}

TEST_CASE("subsets") {
  CHECK(kept("1s@1,2c@1,1t") == "10,12");
  CHECK(kept("1T,3Cores") == "0,2,4,8,10,12");
  CHECK(kept("2cx1t") == "0,2,8,10");
  CHECK(kept("*c@3") == "6-7,14-15");
  CHECK(kept("1n,2c", load_machine("pack:2 numa:2 core:3 pu:1")) == "0-1,6-7");
}

TEST_CASE("KMP strings beyond the corpus") {
  CHECK(placed("kmp:granularity=fine,proclist=[3,0-4:2,{8,9}],explicit", 6) == "3 0 2 4 8+9 3");
  CHECK(placed("kmp:proclist=[6-2:-4],explicit", 2) == "6+7 2+3");
  CHECK(placed("kmp:verbose, granularity=socket, SCATTER", 2, 1, regular_machine(2, 2, 1)) ==
        "0+1 2+3");
  CHECK(placed("kmp:granularity=thread,physical,1", 2) == "4 6");
  CHECK(placed("kmp:noduplicates,compact", 2) == "0+1 2+3");
  const Plan skipped =
      plan(two_sockets, Kmp("granularity=fine,proclist=[1,99,2],explicit"), Threads{2});
  CHECK(spelled(skipped) == "1 2");
  CHECK(support::alarms(skipped.findings) == "conflicting-settings");
}

TEST_CASE("ranks near devices") {
  Machine machine = two_sockets;
  machine.gpus = {{"amd", "0000:01:00.0", CpuSet::parse("8-15")},
                  {"amd", "0001:01:00.0", CpuSet::parse("0-7")}};
  machine.nics = {{"a", "", CpuSet::parse("8-15")}, {"b", "", CpuSet::parse("8-15")}};
  const Plan by_gpu = plan(machine, near(Balanced{}, Near::gpu), Threads{1}, Ranks{4});
  CHECK(spelled(by_gpu) == "8 | 0 | 12 | 4");
  CHECK(by_gpu.placement[3].gpu.value_or("") == "0001:01:00.0");
  const Plan by_nic = plan(machine, near(Balanced{}, Near::nic), Threads{1}, Ranks{2});
  CHECK(spelled(by_nic) == "8 | 12");
  CHECK(by_nic.placement[0].nic != by_nic.placement[1].nic);
  CHECK(support::find(plan(machine, near(Balanced{}, Near::nic), Threads{8}, Ranks{2}).findings,
                      "nic-far"));
}

TEST_CASE("masks are written past 1,024 CPUs") {
  const Plan planned = plan(regular_machine(2, 1024, 1), List{{1, 4, 1025, 2047}}, Ranks{2});
  const std::string high = "0x8" + std::string(254, '0') + '2' + std::string(256, '0');
  CHECK(emit::slurm(planned) == "--cpu-bind=mask_cpu:0x12," + high + '\n');
  CHECK(emit::mpich(planned) == "-bind-to user:1+4,1025+2047\n");
  CHECK(emit::omp_places(planned) == "{1},{4}");
}

TEST_CASE("a rankfile counts in hwloc's order") {
  const Machine machine = load_machine("pack:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)");
  CHECK(contains(emit::rankfile(plan(machine, Compact{}, Ranks{2})), "rank 1=+n0 slot=2-3"));
  const std::string halves = emit::rankfile(plan(machine, Balanced{}, Ranks{2}, Threads{2}));
  CHECK(contains(halves, "--use-hwthread-cpus"));
  CHECK(contains(halves, "rank 1=+n0 slot=4,6"));
}

TEST_CASE("the map of 384 CPUs fits 80 columns, and colour adds only colour") {
  const Machine machine = load_machine("pack:2 l3:12 core:8 pu:2");
  for (const int ranks : {1, 24, 384}) {
    const Report report = to_report(plan(machine, Scatter{}, Ranks{ranks}));
    const std::string plain = to_text(report);
    for (const std::string& line : text::split(plain, '\n')) CHECK(line.size() <= 80);
    std::string coloured = to_text(report, {true});
    CHECK(coloured != plain);
    for (auto at = coloured.find('\033'); at != std::string::npos; at = coloured.find('\033', at)) {
      coloured.erase(at, coloured.find('m', at) - at + 1);
    }
    CHECK(coloured == plain);
  }
}

TEST_CASE("hosts with the same picture are drawn once") {
  Report report;
  report.layouts = {two_sockets.layout()};
  report.layouts.front().hosts = {"a", "b", "c"};
  report.placement = {{0, 0, "a", {0}}, {1, 0, "b", {2}}, {2, 0, "c", {0}}};
  const std::string drawn = to_text(report);
  CHECK(contains(drawn, "a, c (alike"));
  CHECK(contains(drawn, "\nb: 1 rank"));
}

TEST_CASE("a plan says when it gives up cores, and what to do instead") {
  const Plan uneven = plan(regular_machine(2, 4, 1), Balanced{}, Ranks{3});
  REQUIRE(support::find(uneven.findings, "uneven-shares"));
  CHECK(support::contains(uneven.findings[0].advice, "Threads{2}"));
  CHECK(plan(regular_machine(2, 4, 1), Balanced{}, Ranks{3}, Threads{2}).findings.empty());

  Machine machine = regular_machine(2, 4, 1);
  machine.nics = {{"mlx5_0", "", CpuSet::parse("0-3")}};
  const Plan near_nic = plan(machine, near(Balanced{}, Near::nic), Ranks{2});
  REQUIRE(support::find(near_nic.findings, "unused-cores"));
  CHECK(support::contains(near_nic.findings[0].message, "4 of 8 cores"));
  machine.nics.push_back({"mlx5_1", "", CpuSet::parse("4-7")});
  CHECK(plan(machine, near(Balanced{}, Near::nic), Ranks{2}).findings.empty());
}

TEST_CASE("ranks near a device share a core only if they must, and a plan counts it once") {
  Machine machine = regular_machine(2, 4, 2);
  machine.nics = {{"mlx5_0", "", CpuSet::parse("0-7")}};
  const auto near_nic = [&](int ranks, int threads) {
    return plan(machine, near(Balanced{}, Near::nic), Ranks{ranks}, Threads{threads});
  };
  CHECK(spelled(near_nic(4, 1)) == "0 | 2 | 4 | 6");
  CHECK(near_nic(4, 1).findings.empty());
  CHECK(spelled(near_nic(8, 1)) == "0 | 2 | 4 | 6 | 8 | 10 | 12 | 14");
  CHECK(support::find(near_nic(8, 1).findings, "nic-far"));

  machine = regular_machine(2, 2, 4);
  machine.nics = {{"mlx5_0", "", CpuSet::parse("0-7")}};
  const Plan oversubscribed = near_nic(8, 1);
  REQUIRE(support::find(oversubscribed.findings, "unused-cores"));
  CHECK(contains(oversubscribed.findings[0].message, "2 of 4 cores"));
}

TEST_CASE("the map puts a thread that may move on a free CPU") {
  const auto drawn = [](const std::vector<CpuSet>& masks) {
    Report report = to_report(plan(regular_machine(1, 3, 1), Balanced{}));
    for (std::size_t i = 0; i < masks.size(); ++i) report.placement[i].cpus = masks[i];
    return to_text(report);
  };
  CHECK(contains(drawn({{0, 1, 2}, {1}, {2}}), "  0  1  2\n  numbers are threads\n"));
  CHECK(contains(drawn({{0, 1, 2}, {0, 1, 2}, {0, 1, 2}}), "  ~  ~  ~\n"));
  CHECK(contains(drawn({{1, 2}, {1}, {2}}), "  .  !  !\n"));
  CHECK(contains(drawn({{0, 1, 2}, {1}, {1}}), "  0  !  0\n"));
}

TEST_CASE("the limits of a synthetic topology apply to every notation that hwloc reads") {
  CHECK(load_machine("core:0x10 pu:1").cpus.size() == 16);
  for (const std::string index : {"+99999999", "0x7fffffff"}) {
    CHECK_THROWS_AS(load_machine("core:1 pu:2(indexes=0," + index + ")"), Error);
  }
}
