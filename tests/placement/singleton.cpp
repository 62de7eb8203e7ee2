// An MPI program to start without a launcher. Prints its id, and sleeps until it is ended.
#include <mpi.h>
#include <unistd.h>

#include <cstdio>

int main(int argc, char** argv) {
  alarm(60);
  MPI_Init(&argc, &argv);
  std::printf("%d\n", getpid());
  std::fflush(stdout);
  pause();
  return MPI_Finalize();
}
