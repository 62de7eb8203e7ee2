#pragma once

#include <cstdio>

#include "pintick/base/error.hpp"
#include "pintick/group/gather_result.hpp"
#include "pintick/mpi/barrier.hpp"
#include "pintick/mpi/mpi_group.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi {

PINTICK_INLINE Barrier::Barrier(MPI_Comm comm) : comm_(comm) {
  if (!running()) throw Error("MPI is not running; make the Barrier after MPI_Init");
  if (comm == MPI_COMM_NULL) throw Error("the communicator is null; measure only on its members");
}

PINTICK_INLINE void Barrier::agree(std::vector<double>& values) {
  mpi_detail::MpiGroup(comm_).reduce(values, group_detail::Operator::max);
}

PINTICK_INLINE void Barrier::average_over_ranks(std::vector<double>& values) {
  // Summed on one rank: an allreduce may round differently on each, and they must decide alike.
  const std::vector<double> local = values;
  const auto count = static_cast<int>(values.size());
  MPI_Reduce(local.data(), values.data(), count, MPI_DOUBLE, MPI_SUM, 0, comm_);
  MPI_Bcast(values.data(), count, MPI_DOUBLE, 0, comm_);
  for (double& value : values) value /= size(comm_);
}

PINTICK_INLINE void Barrier::collect(Result& result) {
  group_detail::gather_result(mpi_detail::MpiGroup(comm_), result);
}

PINTICK_INLINE void Barrier::abort(const char* what) {
  std::fprintf(stderr, "pintick: the measured code threw on rank %d (%s): %s\n",
               rank(MPI_COMM_WORLD), host_name().c_str(), what);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
