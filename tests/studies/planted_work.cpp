// planted_work SECONDS [abort|exit]: works for that long outside MPI, and then may end the job
// early.
#include <mpi.h>

#include <cstdlib>
#include <cstring>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double end = MPI_Wtime() + std::strtod(argv[1], nullptr);
  while (MPI_Wtime() < end) {
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (argc > 2 && std::strcmp(argv[2], "exit") == 0) return 1;
  if (argc > 2) MPI_Abort(MPI_COMM_WORLD, 3);
  MPI_Finalize();
}
