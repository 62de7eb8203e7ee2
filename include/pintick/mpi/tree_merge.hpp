#pragma once

#include <cstddef>
#include <string>

#include "pintick/base/pack.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/communicator.hpp"

namespace pintick::mpi_detail {

// Merges the ranks' values up a binomial tree, so no rank holds more than two at once. The result
// is on rank 0. `merge(other)` adds the value of some higher ranks to `own`, always in the same
// order, and must keep it under 2 GiB. `comm` must carry no other messages.
template <class T, class Merge>
void merge_up_tree(MPI_Comm comm, const T& own, Merge merge) {
  const long long rank = mpi::rank(comm);
  const long long size = mpi::size(comm);
  for (long long reach = 1; reach < size; reach *= 2) {
    if ((rank & reach) != 0) {
      const std::string bytes = base_detail::pack(own);
      MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE,
               static_cast<int>(rank - reach), 0, comm);
      return;
    }
    if (rank + reach >= size) continue;
    MPI_Status status;
    int length = 0;
    MPI_Probe(static_cast<int>(rank + reach), 0, comm, &status);
    MPI_Get_count(&status, MPI_BYTE, &length);
    std::string bytes(static_cast<std::size_t>(length), '\0');
    MPI_Recv(bytes.data(), length, MPI_BYTE, status.MPI_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    merge(base_detail::unpack<T>(bytes.data()));
  }
}

}  // namespace pintick::mpi_detail
