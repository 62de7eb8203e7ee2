/* An MPI program that knows nothing of pintick, for two ranks. It exits 1 if a result is wrong. */

#include <mpi.h>
#include <poll.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int rank = 0;
  int sum = 0;
  int words[64] = {0};
  const int counts[2] = {1, 1};
  const int offsets[2] = {0, 1};
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  for (int i = 0; i < 3; ++i) {
    if (rank == 1) poll(NULL, 0, 100);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  if (argc > 1 && rank == 1) MPI_Abort(MPI_COMM_WORLD, 3);

  if (rank == 0) MPI_Send(counts, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(words, 64, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Isend(words, 4, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Sendrecv(&rank, 1, MPI_INT, 1 - rank, 0, &words[2], 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  if (sum != 1 || words[1] != rank || words[2] != 1 - rank) return 1;

  /* Arguments that MPI ignores may be anything, so the profiler must ignore them too. */
  MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, words, counts, offsets, MPI_INT,
                MPI_COMM_WORLD);
  if (rank == 0)
    MPI_Gather(MPI_IN_PLACE, 9, MPI_DATATYPE_NULL, words, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Gather(&rank, 1, MPI_INT, NULL, 9, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);

  MPI_Finalize();
  if (rank == 0) puts("finished");
  return 0;
}
