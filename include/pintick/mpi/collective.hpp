#pragma once

#include <vector>

#include "pintick/mpi/communicator.hpp"
#include "pintick/mpi/mpi_group.hpp"

// These are collective. They pass numbers, strings, records, and vectors of them, and throw
// AgreedError for more than 2 GiB.
namespace pintick::mpi {

// `root`'s value, on every rank.
template <class T>
T broadcast(MPI_Comm comm, const T& value, int root = 0) {
  return mpi_detail::MpiGroup(comm).broadcast(value, root);
}

// Every rank's value, in rank order, on rank 0. Empty elsewhere.
template <class T>
std::vector<T> gather(MPI_Comm comm, const T& value) {
  return mpi_detail::MpiGroup(comm).gather(value);
}

// Every rank's list, joined in rank order, on rank 0.
template <class T>
std::vector<T> concatenate(MPI_Comm comm, const std::vector<T>& local) {
  return mpi_detail::MpiGroup(comm).concatenate(local);
}

// Runs set-up that does not communicate. If it throws on any rank, all throw the first rank's
// error.
template <class SetUp>
void agree(MPI_Comm comm, SetUp&& set_up) {
  mpi_detail::MpiGroup(comm).agree(set_up);
}

}  // namespace pintick::mpi
