// Each package's target gives its opt-in macro, its headers and its library.
#include <hwloc.h>
#include <mpi.h>
#include <omp.h>

#if !defined(PINTICK_WITH_HWLOC) || !defined(PINTICK_WITH_OPENMP) || !defined(PINTICK_WITH_MPI) || \
    !defined(PINTICK_WITH_KERNELS) || !defined(_OPENMP)
#error "a target of pintick did not define its macro"
#endif

int main() {
  int is_initialized = 1;
  MPI_Initialized(&is_initialized);
  return is_initialized == 0 && hwloc_get_api_version() > 0 && omp_get_max_threads() > 0 ? 0 : 1;
}
