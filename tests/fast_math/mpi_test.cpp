#include <algorithm>
#include <cstdlib>

#include "pintick/kernels/comm/collectives.hpp"
#include "pintick/measure/loop.hpp"
#include "pintick/mpi/global_start.hpp"
#include "support/support.hpp"

namespace pt = pintick;

namespace {

bool spoil_sums = false;

}  // namespace

extern "C" int MPI_Reduce(const void* terms, void* sums, int count, MPI_Datatype type,
                          MPI_Op operation, int root, MPI_Comm comm) {
  const int status = PMPI_Reduce(terms, sums, count, type, operation, root, comm);
  if (spoil_sums) *static_cast<float*>(sums) = std::strtof("nan", nullptr);
  return status;
}

TEST_CASE("a late start is voided, and not counted as an endless sample") {
  pt::Loop loop{pt::MonotonicClock{}, pt::mpi::GlobalStart{MPI_COMM_WORLD, 0.0},
                pt::ForSamples{50, 0.05}};
  const pt::Result result = loop.run("", [] {});
  CHECK(result.voided > 0);
  CHECK(result.time.max < 60);
}

TEST_CASE("a NaN fails a kernel's validation") {
  using Reduce = pt::mpi::Reduce<>;
  pt::mpi::Buffers buffers(Reduce::footprint(64, pt::mpi::size(MPI_COMM_WORLD)));
  Reduce kernel({MPI_COMM_WORLD, 64, buffers});
  CHECK(kernel.check());
  spoil_sums = true;
  CHECK(kernel.check() == (pt::mpi::rank(MPI_COMM_WORLD) != 0));
  spoil_sums = false;
}
