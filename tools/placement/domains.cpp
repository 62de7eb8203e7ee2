#include "placement/domains.hpp"

#include <algorithm>
#include <map>

namespace pintick::tools {

std::vector<CpuSet> list_domains(const Machine& machine, const CpuSet& within, Domain domain) {
  std::vector<Cpu> cpus = machine.cpus;
  std::stable_sort(cpus.begin(), cpus.end(),
                   [](const Cpu& a, const Cpu& b) { return a.logical < b.logical; });
  std::map<int, std::size_t> indices;
  std::vector<CpuSet> found;
  for (const Cpu& cpu : cpus) {
    if (!within.contains(cpu.id)) continue;
    const std::size_t index = indices.emplace(cpu.*domain, found.size()).first->second;
    found.resize(indices.size());
    found[index].insert(cpu.id);
  }
  return found;
}

std::size_t count_cores(const Machine& machine, const CpuSet& cpus) {
  return list_domains(machine, cpus, &Cpu::core).size();
}

CpuSet expand_to_domains(const Machine& machine, const CpuSet& within, const CpuSet& some,
                         Domain domain) {
  CpuSet around;
  for (const CpuSet& cpus : list_domains(machine, within, domain)) {
    if (!(cpus & some).empty()) around = around | cpus;
  }
  return around;
}

}  // namespace pintick::tools
