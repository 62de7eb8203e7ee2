// plain_loop latency|bandwidth: the loops that anyone would write, with nothing of pintick's.
// Prints the size with microseconds or MB/s.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace {

constexpr int largest = 4 << 20;
constexpr int window = 64;

void ping_pong(int rank, char* out, char* in, int bytes) {
  if (rank == 0) MPI_Send(out, bytes, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(in, bytes, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(out, bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
}

void send_window(int rank, char* out, char* in, int bytes) {
  MPI_Request requests[window];
  for (MPI_Request& request : requests) {
    if (rank == 0) MPI_Isend(out, bytes, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
    if (rank == 1) MPI_Irecv(in, bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
  }
  MPI_Waitall(window, requests, MPI_STATUSES_IGNORE);
  if (rank == 1) MPI_Send(out, 1, MPI_CHAR, 0, 1, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(in, 1, MPI_CHAR, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const bool latency = argc > 1 && std::strcmp(argv[1], "latency") == 0;
  const auto iterate = latency ? ping_pong : send_window;
  auto* const out = static_cast<char*>(std::aligned_alloc(4096, largest));
  auto* const in = static_cast<char*>(std::aligned_alloc(4096, largest));
  std::memset(out, 1, largest);
  std::memset(in, 2, largest);

  // The first point is not printed: 64 KiB is slower until large messages have been sent.
  int point = 0;
  for (const int bytes : {largest, 8, 64 << 10, largest}) {
    const int windows = bytes == 8 ? 1000 : bytes == largest ? 4 : 50;
    const int iterations = latency ? 20 * windows : windows;
    for (int i = 0; i <= iterations / 10; ++i) iterate(rank, out, in, bytes);
    const double start = MPI_Wtime();
    for (int i = 0; i < iterations; ++i) iterate(rank, out, in, bytes);
    const double seconds = (MPI_Wtime() - start) / iterations;
    const double value = latency ? 1e6 * seconds / 2 : 1e-6 * window * bytes / seconds;
    if (point++ > 0 && rank == 0) std::printf("%d %.4f\n", bytes, value);
  }
  std::free(out);
  std::free(in);
  MPI_Finalize();
  return 0;
}
