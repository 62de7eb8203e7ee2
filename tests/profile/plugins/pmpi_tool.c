// A PMPI tool that counts barriers. Like Darshan, it finds MPI's own MPI_Init with dlsym.
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

static int barrier_count;

int MPI_Init(int* argc, char*** argv) {
  int (*init)(int*, char***) = NULL;
  *(void**)&init = dlsym(RTLD_NEXT, "PMPI_Init");
  return init(argc, argv);
}

int MPI_Barrier(MPI_Comm comm) {
  ++barrier_count;
  return PMPI_Barrier(comm);
}

int MPI_Finalize(void) {
  const int status = PMPI_Finalize();
  printf("barriers %d\n", barrier_count);
  return status;
}
