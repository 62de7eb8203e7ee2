// An extension module that starts MPI. Its helper has default visibility, as Fortran procedures do.
#include <mpi.h>

double get_coefficient(void) { return 1.0; }
int start_mpi(void) { return MPI_Init(0, 0) || MPI_Barrier(MPI_COMM_WORLD); }
int stop_mpi(void) { return MPI_Finalize(); }
