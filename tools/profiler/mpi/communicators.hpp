#pragma once

#include <mpi.h>

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "calls/call_log.hpp"

namespace pintick::profiler {

// Incremented before a communicator is freed, since MPI may then give its handle to another.
inline std::atomic<std::uint64_t> communicator_generation{1};

// `rank` as a destination in `comm`. MPI_UNDEFINED if it belongs to another job.
inline int get_world_rank(MPI_Comm comm, int rank) {
  if (comm == MPI_COMM_WORLD) return rank;
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  (inter != 0 ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  int in_world = MPI_UNDEFINED;
  PMPI_Group_translate_ranks(group, 1, &rank, world, &in_world);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  return in_world;
}

// A few members only: Open MPI takes the square of the ranks to translate them all.
inline std::uint64_t hash_members(MPI_Comm comm) {
  int inter = 0;
  int size = 0;
  PMPI_Comm_test_inter(comm, &inter);
  (inter != 0 ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
  auto members = static_cast<std::uint64_t>(size);
  for (const int rank : {0, 1 % size, size / 3, size / 2, size - 1})
    members = mix_hash(members) + static_cast<std::uint64_t>(get_world_rank(comm, rank));
  return mix_hash(members);
}

// The same on every rank of `comm`, and for every communicator of those ranks. `cache` belongs to
// the calling thread.
inline std::uint64_t find_member_hash(MPI_Comm comm, std::span<CachedCommunicator> cache) {
  const auto handle = (Word)comm;  // NOLINT: an int or a pointer.
  CachedCommunicator& cached = cache[mix_hash(handle) % cache.size()];
  const std::uint64_t generation = communicator_generation.load(std::memory_order_relaxed);
  if (cached.handle != handle || cached.generation != generation)
    cached = {handle, generation, hash_members(comm)};
  return cached.member_hash;
}

}  // namespace pintick::profiler
