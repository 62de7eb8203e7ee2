// A plane-wave step of fixed total size, for a simulated cluster. case_c.sh runs it.
#include <vector>

#include "pintick/mpi.hpp"

namespace {

void step(int ranks) {
  PINTICK_REGION("scf");
  {
    PINTICK_REGION("fft");
    smpi_execute_flops(2e7 / ranks);
    const int count = (1 << 20) / ranks / ranks;
    std::vector<double> sent(static_cast<std::size_t>(count * ranks));
    std::vector<double> received(sent.size());
    PINTICK_REGION("MPI_Alltoall");
    MPI_Alltoall(sent.data(), count, MPI_DOUBLE, received.data(), count, MPI_DOUBLE,
                 MPI_COMM_WORLD);
  }
  {
    PINTICK_REGION("dgemm");
    smpi_execute_flops(2e8 / ranks);
  }
  PINTICK_REGION("MPI_Allreduce");
  double energy = 1;
  MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  step(pintick::mpi::size(MPI_COMM_WORLD));
  pintick::mpi::report_regions(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
