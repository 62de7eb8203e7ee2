#pragma once

#include <string>
#include <vector>

#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

// Machines made by hand, with CPUs numbered in order and a NUMA node and an L3 for each package.
inline pintick::Machine regular_machine(int packages, int cores, int threads) {
  pintick::Machine machine;
  for (int id = 0; id < packages * cores * threads; ++id) {
    const int package = id / (cores * threads);
    machine.cpus.push_back({id, id / threads, package, package, package, 0, id});
    machine.cpuset.insert(id);
  }
  machine.allowed = machine.cpuset;
  return machine;
}

// Two fast cores with two threads each, then four slow cores with one.
inline pintick::Machine hybrid_machine() {
  pintick::Machine machine = regular_machine(1, 4, 2);
  for (pintick::Cpu& cpu : machine.cpus) {
    if (cpu.id < 4) continue;
    cpu.core = cpu.id;
    cpu.kind = 1;
  }
  return machine;
}

// "0 2 | 8 10": the threads of each rank, with a+b for one that has two CPUs.
inline std::string spelled(const pintick::Plan& plan) {
  std::string out;
  for (const pintick::ThreadPlace& place : plan.placement) {
    if (!out.empty()) out += place.thread == 0 ? " | " : " ";
    for (const int id : place.cpus)
      out += (id == place.cpus.front() ? "" : "+") + std::to_string(id);
  }
  return out;
}
