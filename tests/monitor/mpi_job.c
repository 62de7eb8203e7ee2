// mpi_job MODE: an MPI program whose last rank ends, or blocks, in a given way.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cpu_time.h"

static int rank;
static int rank_count;

OWN_FRAME static void compute(void) { USE_CPU(0.05); }

// Sleeps between tests, so that a rank which waits for its end uses no CPU.
static void wait_for_request(MPI_Request* request) {
  for (int is_done = 0; !is_done; usleep(5000)) MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
}

static void synchronise_ranks(void) {
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  wait_for_request(&request);
}

static void announce_start(void) {
  printf("started\n");
  fflush(stdout);
}

// The thin wrapper, as applications have around each MPI call.
OWN_FRAME static void sum_over_ranks(double* value) {
  MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

OWN_FRAME static void update_density(void) {
  double value = 1;
  USE_CPU(0.02);
  if (rank == rank_count - 1) usleep(400000);
  sum_over_ranks(&value);
}

OWN_FRAME static void update_forces(void) {
  double value = 1;
  USE_CPU(0.02);
  if (rank == rank_count - 1) usleep(100000);
  sum_over_ranks(&value);
}

OWN_FRAME static void receive_halo(void) {
  int value = 0;
  MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

OWN_FRAME static void finish_step(void) { MPI_Barrier(MPI_COMM_WORLD); }

#ifdef WITH_GEMM
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*,
            const double*, const int*, const double*, const int*, const double*, double*,
            const int*);

OWN_FRAME static void multiply_matrices(void) {
  static double a[64 * 64], c[64 * 64];
  const int size = 64;
  const double one = 1;
  for (int i = 0; i < 100; ++i)
    dgemm_("N", "N", &size, &size, &size, &one, a, &size, a, &size, &one, c, &size);
}
#endif

#if MPI_VERSION >= 4
static int run_session(void) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm communicator;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &communicator);
  MPI_Group_free(&group);
  compute();
  MPI_Barrier(communicator);
  MPI_Comm_free(&communicator);
  return MPI_Session_finalize(&session);
}
#endif

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
#if MPI_VERSION >= 4
  if (strcmp(mode, "session") == 0) return run_session();
#endif
  if (strcmp(mode, "no_init") == 0) {
    compute();
    return 0;
  }
  if (strcmp(mode, "slow_start") == 0) sleep(1);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  if (strcmp(mode, "loop") == 0) {
    synchronise_ranks();
    for (announce_start();; usleep(100000)) synchronise_ranks();
  }
  compute();
#ifdef WITH_GEMM
  multiply_matrices();
#endif
  synchronise_ranks();
  if (rank == rank_count - 1) {
    if (strcmp(mode, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    if (strcmp(mode, "crash") == 0) raise(SIGSEGV);
    if (strcmp(mode, "kill") == 0) raise(SIGKILL);
    if (strcmp(mode, "exit") == 0) exit(3);
  }
  if (strcmp(mode, "deadlock") == 0) {
    if (rank == 2) receive_halo();
    finish_step();
  }
  if (strcmp(mode, "wrapper") == 0) {
    update_density();
    update_forces();
  }
  synchronise_ranks();
  MPI_Finalize();
  if (strcmp(mode, "slow_end") == 0) sleep(1);
}
