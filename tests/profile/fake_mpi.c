// An MPI library that only starts, and whose handles are none of the known ABIs'. LIBRARY_VERSION
// is its version string. With ABI_MAJOR it has MPI 5's query of the standard ABI.
#include <stdlib.h>
#include <string.h>

#ifndef LIBRARY_VERSION
#define LIBRARY_VERSION "Fake MPI"
#endif

enum { world_handle = 0x101 };

static int is_initialised;

int MPI_Init(int* argc, char*** argv) {
  (void)argc;
  (void)argv;
  is_initialised = 1;
  return 0;
}

int PMPI_Initialized(int* flag) {
  *flag = is_initialised;
  return 0;
}

int PMPI_Get_library_version(char* version, int* length) {
  *length = (int)strlen(strcpy(version, LIBRARY_VERSION));
  return 0;
}

#ifdef ABI_MAJOR
int PMPI_Abi_get_version(int* major, int* minor) {
  *major = ABI_MAJOR;
  *minor = 0;
  return 0;
}
#endif

int MPI_Barrier(long comm) {
  if (comm != world_handle) abort();
  return 0;
}
