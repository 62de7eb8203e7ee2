// Times planning for every CPU of a large machine, with the topology already loaded.
#include "pintick/base/table.hpp"
#include "pintick/base/units.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/placement/plan.hpp"

namespace pt = pintick;

int main(int argc, char** argv) {
  const pt::Machine machine =
      pt::load_machine(argc > 1 ? argv[1] : "pack:8 numa:4 l3:4 core:16 pu:2");
  const auto cpus = static_cast<int>(machine.allowed.size());
  pt::text::Table table({"policy", "1 rank", "up to 128 ranks", "a rank for each CPU"});
  for (const char* name : {"compact", "scatter", "balanced", "kmp:scatter", "kmp:balanced"}) {
    const pt::NamedPolicy policy(name);
    std::vector<std::string> row{name};
    for (const int ranks : {1, std::min(128, cpus), cpus}) {
      const pt::Result result = pt::measure(name, [&] {
        pt::keep(pt::plan(machine, policy, pt::Ranks{ranks}, pt::Threads{cpus / ranks}));
      });
      row.push_back(pt::text::seconds(result.time.median));
    }
    table.add(row);
  }
  std::printf("median time to plan %d CPUs\n%s", cpus, table.str().c_str());
}
