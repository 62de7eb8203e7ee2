/* Regions, pinning and the report from C.
 *   mpicxx -O2 -fopenmp -I pintick/include -c ../plane_wave/pintick_runtime.cpp
 *   mpicc -fopenmp -I pintick/include c_regions.c pintick_runtime.o -lhwloc -lstdc++ -lm
 *   mpirun -n 2 ./a.out */

#include <mpi.h>
#include <pintick/region.h>
#include <stdio.h>

enum { points = 1 << 18, sweeps = 50 };
static double field[points];

static double sweep(void) {
  double change = 0;
  pintick_begin("sweep");
  for (int i = 1; i < points - 1; ++i) {
    const double step = (field[i - 1] + field[i + 1]) / 2 - field[i];
    field[i] += step;
    change += step;
  }
  pintick_add_bytes(2.0 * sizeof field);
  pintick_end("sweep");
  return change;
}

int main(int argc, char** argv) {
  int rank = 0;
  double change = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  /* If this fails it says why, and the program runs unpinned. */
  pintick_pin_mpi(MPI_Comm_c2f(MPI_COMM_WORLD), "compact", 1, 0);

  field[0] = 1;
  pintick_begin("solve");
  for (int i = 0; i < sweeps; ++i) {
    change = sweep();
    pintick_begin("allreduce");
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    pintick_end("allreduce");
  }
  pintick_end("solve");
  if (rank == 0) printf("last change: %g\n", change);

  pintick_report_mpi(MPI_Comm_c2f(MPI_COMM_WORLD));
  MPI_Finalize();
  return 0;
}
