#pragma once

#include "command.hpp"
#include "mpi_library.hpp"
#include "pintick/group/group.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/topology/machine.hpp"

// The ranks that run a command together.
namespace pintick::cli {

using group_detail::Group;

// Whether the command and this launch need an MPI library. `no_mpi` is --no-mpi.
bool needs_mpi_library(Mpi use, bool no_mpi);

// Initializes `library`. If it is null, or cannot connect several processes under srun, each
// process is a world of its own. Throws Error if the command cannot run so.
void start_world(const MpiLibrary* library, Mpi use, bool no_mpi);
void finish_world();

// This process alone, unless start_world() has initialized MPI.
const Group& get_world();
// Null unless start_world() has initialized MPI.
const MpiLibrary* get_mpi_library();

// By the world if it has been started, and otherwise by the launcher's variables.
bool is_first_rank();

// Whether --no-mpi was given.
bool is_mpi_disabled();

// Whether this process is one of several that are not connected to each other.
bool is_isolated_rank();

// The title of an audit that saw only some of a job's ranks.
inline constexpr const char* unseen_ranks_text =
    "Not all ranks were seen, so overlap between ranks was not checked.";

// The wrong-launcher finding, if MPI was asked to connect several processes and did not.
Findings diagnose_launcher();

// This rank's host and launch mask. Collective.
Machine load_rank_machine(Devices devices = Devices::skip);

}  // namespace pintick::cli
