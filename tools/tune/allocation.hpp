#pragma once

#include <string>

#include "pintick/topology/machine.hpp"

namespace pintick::tools::tune {

// The nodes that trials may use. All are taken to be like the first.
struct Allocation {
  Machine node{};
  int nodes = 1;
  std::string batch_system{};  // slurm, pbs, lsf or empty.
  int ranks = 0;               // As the job or the environment asks; 0 if it does not.
  int threads = 0;

  // A node holds at most this many of `all_ranks`, which are spread over as many as they can fill.
  int ranks_per_node(int all_ranks) const { return (all_ranks + nodes - 1) / nodes; }
  int nodes_used(int all_ranks) const { return (all_ranks - 1) / ranks_per_node(all_ranks) + 1; }
};

// Reads the batch system's variables. `here` is the machine that we run on.
Allocation find_allocation(const Machine& here);

// Under salloc we run on a login node, whose CPUs are not the job's. This is then the job's first
// node as a synthetic description for hwloc, and otherwise empty.
std::string describe_remote_node(const Machine& here);

}  // namespace pintick::tools::tune
