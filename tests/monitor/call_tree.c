// call_tree MODE: call paths with planted CPU times.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cpu_time.h"

OWN_FRAME static void apply_operator(double seconds) {
  USE_CPU(seconds);  // The hot line.
}

__attribute__((always_inline)) static inline void normalise_inlined(void) {
  USE_CPU(0.1);  // The inlined line.
}

OWN_FRAME static void solve_system(void) {
  apply_operator(0.3);
  normalise_inlined();
}

OWN_FRAME static void prepare_input(double seconds) { apply_operator(seconds); }

OWN_FRAME static void read_zeros(size_t byte_count) {
  static char buffer[1 << 24];
  const int descriptor = open("/dev/zero", O_RDONLY);
  if (descriptor < 0) exit(1);
  for (const double end = read_thread_seconds() + 0.2; read_thread_seconds() < end;) {
    for (size_t total = 0; total < sizeof buffer; total += byte_count) {
      if (read(descriptor, buffer, byte_count) < 0) exit(1);
    }
  }
  close(descriptor);
}

OWN_FRAME static void allocate_blocks(void) {
  for (const double end = read_thread_seconds() + 0.2; read_thread_seconds() < end;) {
    for (int i = 0; i < 10000; ++i) {
      void* volatile block = malloc(4000);
      free(block);
    }
  }
}

#ifdef _OPENMP
OWN_FRAME static void relax_rows(void) { USE_CPU(0.15); }

OWN_FRAME static void open_region(void) {
#pragma omp parallel num_threads(2)
  relax_rows();
}
#endif

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
#ifdef _OPENMP
  open_region();
  if (strcmp(mode, "region") == 0) return 0;
#endif
  if (strcmp(mode, "libraries") == 0 || strcmp(mode, "kernel") == 0) {
    read_zeros(strcmp(mode, "kernel") == 0 ? 1 << 24 : 1 << 10);
    allocate_blocks();
    return 0;
  }
  prepare_input(strcmp(mode, "grown") == 0 ? 1.1 : 0.1);
  solve_system();
  return 0;
}
