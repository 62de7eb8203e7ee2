#pragma once

#include <vector>

#include "pintick/topology/machine.hpp"

namespace pintick::tools {

// A member of Cpu that names a domain, such as &Cpu::numa.
using Domain = int Cpu::*;

// The CPUs of `within`, one set for each domain, in the order in which launchers count them.
std::vector<CpuSet> list_domains(const Machine& machine, const CpuSet& within, Domain domain);

std::size_t count_cores(const Machine& machine, const CpuSet& cpus);

// The whole domains of `within` that `some` touches.
CpuSet expand_to_domains(const Machine& machine, const CpuSet& within, const CpuSet& some,
                         Domain domain);

}  // namespace pintick::tools
