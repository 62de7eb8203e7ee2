#include <fstream>
#include <map>

#include "machines.hpp"
#include "pintick/base/random.hpp"
#include "pintick/base/text.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/placement/plan.hpp"
#include "pintick/rules/placement.hpp"
#include "support/support.hpp"

using namespace pintick;

namespace {

std::vector<std::vector<std::string>> rows_of(const std::string& path) {
  std::ifstream file(path);
  std::vector<std::vector<std::string>> rows;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) rows.push_back(text::split(line, '\t'));
  return rows;
}

void check_plan(const Machine& machine, const std::string& policy, int ranks, int threads) {
  INFO(policy << ", " << ranks << " ranks of " << threads);
  const Plan planned = plan(machine, NamedPolicy(policy), Ranks{ranks}, Threads{threads});
  CpuSet used;
  std::map<int, int> team;
  std::map<int, int> core_owner;
  bool core_shared = false;
  for (const ThreadPlace& place : planned.placement) {
    used = used | place.cpus;
    ++team[place.rank];
    for (const Cpu& cpu : machine.cpus) {
      if (cpu.id != place.cpus.front()) continue;
      core_shared =
          core_shared || core_owner.emplace(cpu.core, place.rank).first->second != place.rank;
    }
  }
  CHECK(machine.allowed.contains(used));
  CHECK(used.size() == planned.placement.size());
  CHECK(static_cast<int>(team.size()) == ranks);
  if (threads > 0) CHECK(static_cast<int>(used.size()) == ranks * threads);
  const auto cores = static_cast<int>(
      topology_detail::count_cores(topology_detail::only(machine.cpus, machine.allowed)));
  if (ranks * std::max(threads, 1) <= cores) CHECK_FALSE(core_shared);
  if ((policy == "balanced" || policy == "scatter") && threads > 0 && ranks * threads <= cores)
    CHECK(static_cast<int>(core_owner.size()) == ranks * threads);
}

void check_machine(const Machine& machine, base_detail::Random& random) {
  const auto random_up_to = [&](int maximum) {
    return 1 + static_cast<int>(random.below(static_cast<std::uint64_t>(maximum)));
  };
  const auto cpus = static_cast<int>(machine.allowed.size());
  const auto cores = static_cast<int>(
      topology_detail::count_cores(topology_detail::only(machine.cpus, machine.allowed)));
  for (const char* policy : {"compact", "scatter", "balanced", "kmp:granularity=fine,scatter"}) {
    for (const int ranks : {1, random_up_to(std::min(cpus, 9)), random_up_to(cpus), cpus}) {
      for (const int threads : {0, random_up_to(cpus / ranks), cpus / ranks})
        check_plan(machine, policy, ranks, threads);
      if (ranks <= cores) check_plan(machine, policy, ranks, cores / ranks);
    }
  }
}

Machine irregular_machine(base_detail::Random& random) {
  Machine machine;
  Cpu cpu;
  for (auto cores = 1 + random.below(24); cores > 0; --cores, ++cpu.core) {
    const auto boundary = random.below(12);
    cpu.package += boundary < 1 ? 7 : 0;
    cpu.numa += boundary < 2 ? 3 : 0;
    cpu.l3 += boundary < 4 ? 1 : 0;
    cpu.kind = random.below(5) == 0 ? 1 : 0;
    machine.cpus.insert(machine.cpus.end(), 1 + random.below(4), cpu);
  }
  random.shuffle(machine.cpus);
  int id = 0;
  for (Cpu& each : machine.cpus) {
    id += 1 + static_cast<int>(random.below(60));
    each.id = id;
    machine.cpuset.insert(id);
    if (machine.allowed.empty() || random.below(4) > 0) machine.allowed.insert(id);
  }
  return machine;
}

}  // namespace

TEST_CASE("Intel's runtime is reproduced, and matched by our policies on one package") {
  const std::string corpus = support::corpus();
  if (corpus.empty()) return;
  const auto rows = rows_of(corpus + "/kmp/placements.tsv");
  CHECK(rows.size() > 700);
  std::map<std::string, Machine> machines;
  for (const auto& row : rows) {
    INFO(row[0].substr(0, 20) << ' ' << row[1] << " subset " << row[2] << " cpus "
                              << row[3].substr(0, 30) << " threads " << row[4]);
    if (machines.count(row[0]) == 0) machines[row[0]] = load_machine(row[0]);
    Machine machine = machines[row[0]];
    if (row[3] != "-") machine.allowed = CpuSet::parse(row[3]);
    const auto placed = [&](const std::string& name) {
      const auto policy = oversubscribe(subset(NamedPolicy(name), row[2] == "-" ? "" : row[2]));
      return text::join(
          text::split(spelled(plan(machine, policy, Threads{std::stoi(row[4])})), ' '), ",");
    };
    CHECK(placed("kmp:" + row[1]) == row[5]);
    const auto words = text::split(row[1], ',');
    const bool comparable = text::starts_with(row[0], "pack:1 ") && words.size() == 2 &&
                            words[0] == "granularity=fine" && !support::contains(row[5], "+");
    if (comparable) CHECK(placed(words[1]) == row[5]);
  }
}

TEST_CASE("plans for real machines use allowed CPUs once, and keep ranks apart") {
  const std::string corpus = support::corpus();
  if (corpus.empty()) return;
  const auto rows = rows_of(corpus + "/topologies/INDEX.tsv");
  CHECK(rows.size() >= 20);
  base_detail::Random random(1);
  for (const auto& row : rows) {
    INFO(row[0]);
    const Machine machine = load_machine(corpus + "/topologies/" + row[0]);
    const auto cores = static_cast<int>(
        topology_detail::count_cores(topology_detail::only(machine.cpus, machine.allowed)));
    CHECK(std::to_string(machine.allowed.size()) == row[6]);
    CHECK(std::to_string(cores) == row[5]);
    CHECK(machine.gpus.size() == (support::contains(row[7], " GPU") ? std::stoul(row[7]) : 0));
    check_machine(machine, random);
    // What pintick advises must pass pintick's audit.
    for (const int ranks : {1, 2, 4}) {
      const Plan planned = plan(machine, Balanced{}, Ranks{ranks}, Threads{std::max(cores / 8, 1)});
      CHECK(support::alarms(diagnose_placement(to_report(planned))) == "");
    }
  }
}

TEST_CASE("forty threads get the forty cores of a POWER9 node") {
  const std::string corpus = support::corpus();
  if (corpus.empty()) return;
  check_plan(load_machine(corpus + "/topologies/power9-lassen.xml"), "balanced", 8, 5);
}

TEST_CASE("ranks near an adapter get a core each") {
  const std::string corpus = support::corpus();
  if (corpus.empty()) return;
  for (const char* name : {"epyc-corona-gpu.xml", "xeon-ib-gpu-interleaved.xml"}) {
    const Machine machine = load_machine(corpus + "/topologies/" + name);
    for (int ranks = 1; ranks <= 12; ++ranks) {
      INFO(name << ", " << ranks << " ranks");
      const Plan planned = plan(machine, near(Balanced{}, Near::nic), Ranks{ranks}, Threads{1});
      CpuSet used;
      for (const ThreadPlace& place : planned.placement) used = used | place.cpus;
      CHECK(topology_detail::count_cores(topology_detail::only(machine.cpus, used)) ==
            static_cast<std::size_t>(ranks));
    }
  }
}

TEST_CASE("plans for irregular machines use allowed CPUs once, and keep ranks apart") {
  base_detail::Random random(2);
  for (int trial = 0; trial < 60; ++trial) {
    INFO("trial " << trial);
    check_machine(irregular_machine(random), random);
  }
}

TEST_CASE("the map that LUMI publishes, and hybrid chips") {
  const std::string corpus = support::corpus();
  if (corpus.empty()) return;
  const auto load = [&](const std::string& name) {
    return load_machine(corpus + "/topologies/" + name + ".xml");
  };
  const auto policy = near(exclude_os_core(Balanced{}, CpuSet::parse("0-56:8")), Near::gpu);
  CHECK(spelled(plan(load("tioga-mi250x"), policy, Ranks{8}, Threads{1})) ==
        "49 | 57 | 17 | 25 | 1 | 9 | 33 | 41");
  CHECK(load("tioga-mi250x").nics.size() == 4);
  CHECK(plan(load("gb10-arm-hybrid"), Compact{}, Threads{10}).cpus().str() == "5-9,15-19");
  CHECK(plan(load("raptorlake-hybrid"), Scatter{}, Threads{7}).cpus().str() == "0,2,4,6,8,10,12");
  CHECK(plan(load("power9-lassen"), exclude_os_core(Compact{})).threads() == 160);
  CHECK(plan(load("knc-se10p"), Compact{}, Threads{1}).cpus().str() == "1");
}
