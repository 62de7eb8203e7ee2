// mpi_writer FILE: two ranks exchange a large message, share a window and write a file together.
// Rank 0 says whether it can read rank 1's memory, as single-copy transfers do. Rank 1 then writes
// FILE and ignores any error.
#include <mpi.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<char> message(1 << 22);
  MPI_Bcast(message.data(), static_cast<int>(message.size()), MPI_CHAR, 1, MPI_COMM_WORLD);

  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Win window = MPI_WIN_NULL;
  void* base = nullptr;
  MPI_Win_allocate_shared(1, 1, MPI_INFO_NULL, host, &base, &window);
  MPI_Win_free(&window);
  MPI_File shared = MPI_FILE_NULL;
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_File_open(MPI_COMM_WORLD, "shared.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                &shared);
  MPI_File_write_at_all(shared, rank, message.data(), 1, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_close(&shared);

  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  struct {
    pid_t pid;
    iovec memory;
  } peer{getpid(), {message.data(), 1}};
  MPI_Bcast(&peer, sizeof peer, MPI_BYTE, 1, MPI_COMM_WORLD);
  const iovec local{message.data(), 1};
  if (rank == 0 && process_vm_readv(peer.pid, &local, 1, &peer.memory, 1, 0) == 1)
    std::puts("peer memory is readable");
  MPI_Finalize();
  if (std::FILE* file = rank == 1 ? std::fopen(argv[1], "w") : nullptr) {
    std::fputs("trial\n", file);
    std::fclose(file);
  }
}
