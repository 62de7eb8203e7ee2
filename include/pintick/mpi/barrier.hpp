#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/measure/sync.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/result.hpp"

namespace pintick::mpi {

// A Sync policy: each sample starts from MPI_Barrier and lasts as long as its slowest rank. It uses
// only collectives, so it cannot take the application's messages.
class Barrier : public NoSync {
 public:
  explicit Barrier(MPI_Comm comm);

  MPI_Comm comm() const { return comm_; }

  template <class Timed>
  double sample(Timed&& timed) {
    MPI_Barrier(comm_);
    return timed();
  }

  void agree(std::vector<double>& values) override;

  void average_over_ranks(std::vector<double>& values) override;

  void collect(Result& result) override;

  // The other ranks may be inside a collective, where no message could reach them.
  void abort(const char* what) override;

 private:
  MPI_Comm comm_;
};

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/barrier.ipp"
#endif
