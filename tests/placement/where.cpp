// Prints "RANK CPUS CPUS...", with the kernel's mask of each OpenMP thread. With an argument it
// then keeps its threads busy for that many seconds, or with a second argument asleep.
#include <omp.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

int main(int argc, char** argv) {
  const char* rank = "0";
  for (const char* name : {"SLURM_PROCID", "PMI_RANK", "OMPI_COMM_WORLD_RANK"}) {
    if (std::getenv(name)) rank = std::getenv(name);
  }
  static char output[65536];
  std::setvbuf(stdout, output, _IOFBF, sizeof output);
  std::printf("%s", rank);
#pragma omp parallel for ordered schedule(static, 1)
  for (int thread = 0; thread < omp_get_max_threads(); ++thread) {
#pragma omp ordered
    if (std::FILE* status = std::fopen("/proc/thread-self/status", "r")) {
      char line[4096];
      char mask[4096];
      while (std::fgets(line, sizeof line, status)) {
        if (std::sscanf(line, "Cpus_allowed_list: %4095s", mask) == 1) std::printf(" %s", mask);
      }
      std::fclose(status);
    }
  }
  std::printf("\n");
  std::fflush(stdout);
  const double end = omp_get_wtime() + (argc > 1 ? std::atof(argv[1]) : 0);
#pragma omp parallel
  while (omp_get_wtime() < end) {
    if (argc > 2) sleep(1);
  }
}
