#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"
#include "pintick/os/launch/environment.hpp"

namespace pintick {

// What the launcher's variables say about a process, without MPI.
struct Launch {
  // open-mpi, intel-mpi, mpich, mvapich, flux, pals, slurm, pmi for any other, or empty.
  std::string launcher{};
  int rank = 0;
  int size = 1;
  int local_rank = 0;  // On this host.
  int local_size = 1;
  bool local_known = true;  // False if the launcher does not give both of those.
};

}  // namespace pintick

namespace pintick::os_detail {

// Slurm writes a count for each node like 2(x3),1. The result is 0 past the last node.
int parse_slurm_node_count(int node, const std::string& counts);

Launch parse_launch(const Tags& variables);

}  // namespace pintick::os_detail

namespace pintick {

// Reads the launcher's variables of this process, or of process `pid`. Gives the defaults if there
// is no launcher or the process cannot be read.
Launch launch(int pid = 0);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/launch/launcher.ipp"
#endif
