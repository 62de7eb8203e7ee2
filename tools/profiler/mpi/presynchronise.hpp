#pragma once

#include <mpi.h>

#include "mpi/arguments.hpp"

// What --waits puts in front of a call. It passes MPI no argument that could fail, since the
// application's error handler would then run twice.
namespace pintick::profiler {

// A spawned or connected job may lack the profiler, and would not join our barrier.
inline bool is_within_world(MPI_Comm comm) {
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  MPI_Group world = MPI_GROUP_NULL;
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  bool within = true;
  for (int side = 0; side <= inter; ++side) {
    MPI_Group group = MPI_GROUP_NULL;
    (side == 0 ? PMPI_Comm_group : PMPI_Comm_remote_group)(comm, &group);
    int size = 0;
    MPI_Group outside = MPI_GROUP_NULL;
    PMPI_Group_difference(group, world, &outside);
    PMPI_Group_size(outside, &size);
    within = within && size == 0;
    if (outside != MPI_GROUP_EMPTY) PMPI_Group_free(&outside);
    PMPI_Group_free(&group);
  }
  PMPI_Group_free(&world);
  return within;
}

// Created before any call is timed.
inline int within_world_key = MPI_KEYVAL_INVALID;

// The same, cached in an attribute of the communicator.
inline bool is_known_within_world(MPI_Comm comm) {
  const int key = within_world_key;
  void* within = nullptr;
  int known = 0;
  PMPI_Comm_get_attr(comm, key, &within, &known);
  if (known == 0) {
    within = is_within_world(comm) ? &within_world_key : nullptr;
    PMPI_Comm_set_attr(comm, key, within);
  }
  return within != nullptr;
}

inline bool is_valid_source(int rank, MPI_Comm comm) {
  int inter = 0;
  int size = 0;
  PMPI_Comm_test_inter(comm, &inter);
  (inter != 0 ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
  return rank == MPI_ANY_SOURCE || rank == MPI_PROC_NULL || (rank >= 0 && rank < size);
}

inline bool is_valid_tag(int value) {
  int* upper_bound = nullptr;
  int known = 0;
  PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&upper_bound), &known);
  return value == MPI_ANY_TAG || (value >= 0 && known != 0 && value <= *upper_bound);
}

inline bool probe_before_receive(const Invocation& receive, MPI_Comm comm) {
  // A probe does not reserve the message, so another thread's receive could overtake this one.
  int threading = 0;
  PMPI_Query_thread(&threading);
  const int source = from_word<int>(receive.arguments[3]);
  const int tag = from_word<int>(receive.arguments[4]);
  // A receive with a bad count or type fails at once, where a probe would wait for a message.
  return threading != MPI_THREAD_MULTIPLE && get_count(receive, 1) >= 0 &&
         from_word<MPI_Datatype>(receive.arguments[2]) != MPI_DATATYPE_NULL &&
         is_valid_source(source, comm) && is_valid_tag(tag) &&
         PMPI_Probe(source, tag, comm, MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

// Returns once the other ranks have arrived, or false if that cannot be told.
inline bool presynchronise(const Description& description, const Invocation& call) {
  if (!description.needs_probe && !description.needs_barrier) return false;
  const auto comm = from_word<MPI_Comm>(call.arguments[description.comm]);
  if (comm == MPI_COMM_NULL) return false;
  if (description.needs_probe) return probe_before_receive(call, comm);
  return is_known_within_world(comm) && PMPI_Barrier(comm) == MPI_SUCCESS;
}

}  // namespace pintick::profiler
