#pragma once

#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/mpi/communicator.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi {

PINTICK_INLINE int rank(MPI_Comm comm) {
  int value = 0;
  MPI_Comm_rank(comm, &value);
  return value;
}

PINTICK_INLINE int size(MPI_Comm comm) {
  int value = 0;
  MPI_Comm_size(comm, &value);
  return value;
}

PINTICK_INLINE std::string host_name() {
  char name[MPI_MAX_PROCESSOR_NAME] = {};
  int length = 0;
  MPI_Get_processor_name(name, &length);
  return name;
}

PINTICK_INLINE bool running() {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started && !finished;
}

PINTICK_INLINE Communicator::Communicator(Communicator&& other) noexcept
    : comm_(std::exchange(other.comm_, MPI_COMM_NULL)) {}

PINTICK_INLINE Communicator& Communicator::operator=(Communicator&& other) noexcept {
  std::swap(comm_, other.comm_);
  return *this;
}

PINTICK_INLINE Communicator Communicator::duplicate(MPI_Comm parent) {
  Communicator made;
  MPI_Comm_dup(parent, &made.comm_);
  return made;
}

PINTICK_INLINE Communicator Communicator::same_ranks(MPI_Comm parent) {
  MPI_Group members = MPI_GROUP_NULL;
  MPI_Comm_group(parent, &members);
  Communicator made;
  MPI_Comm_create(parent, members, &made.comm_);
  MPI_Group_free(&members);
  return made;
}

PINTICK_INLINE Communicator Communicator::split(MPI_Comm parent, int group, int order) {
  Communicator made;
  MPI_Comm_split(parent, group, order, &made.comm_);
  return made;
}

PINTICK_INLINE Communicator Communicator::same_host(MPI_Comm parent) {
  Communicator made;
  MPI_Comm_split_type(parent, MPI_COMM_TYPE_SHARED, rank(parent), MPI_INFO_NULL, &made.comm_);
  return made;
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
