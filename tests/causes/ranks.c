// ranks CASE [fixed]: faults of MPI programs, or their corrected twins.
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../profile/spin.h"

#define OWN_FRAME __attribute__((noinline))

static atomic_int is_done;

OWN_FRAME static void wait_for_licence(void) {
  if (usleep(1200000) != 0) exit(1);
}

OWN_FRAME static void write_trajectory(FILE* file, int is_buffered) {
  for (int atom = 0; atom < 20000; ++atom) {
    fputs("0.5 0.5 0.5\n", file);
    if (!is_buffered) fflush(file);
  }
}

static void* poll_queue(void* unused) {
  while (!is_done) continue;
  return unused;
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const int is_fixed = argc > 2;
  if (strcmp(argv[1], "licence") == 0 && !is_fixed) wait_for_licence();
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  FILE* file =
      rank == 0 && strcmp(argv[1], "trajectory") == 0 ? fopen("trajectory.xyz", "w") : NULL;
  pthread_t helper = 0;
  const int has_helper = strcmp(argv[1], "helper") == 0 && !is_fixed;
  if (has_helper) pthread_create(&helper, NULL, poll_queue, NULL);
  for (int step = 0; step < 15; ++step) {
    spin(has_helper ? 0.03 : 0.015);
    if (file != NULL) write_trajectory(file, is_fixed);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  is_done = 1;
  if (has_helper) pthread_join(helper, NULL);
  if (file != NULL) fclose(file);
  MPI_Finalize();
  return 0;
}
