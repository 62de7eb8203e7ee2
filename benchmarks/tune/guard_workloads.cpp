// The workloads of guard_cost.sh, on two ranks. Prints the median seconds of each as JSON.
// With any argument it only starts and ends MPI.
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

template <class Body>
double measure_median(std::size_t sample_count, Body body) {
  std::vector<double> samples(sample_count);
  for (double& seconds : samples) {
    const double start = MPI_Wtime();
    body();
    seconds = MPI_Wtime() - start;
  }
  std::ranges::sort(samples);
  return samples[sample_count / 2];
}

double measure_one_way(int rank, int bytes, std::size_t sample_count) {
  std::vector<char> message(static_cast<std::size_t>(bytes), 1);
  const auto round_trip = [&] {
    for (const int sender : {0, 1}) {
      if (rank == sender) {
        MPI_Send(message.data(), bytes, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD);
      } else {
        MPI_Recv(message.data(), bytes, MPI_CHAR, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    }
  };
  return measure_median(sample_count, round_trip) / 2;
}

double measure_open(int flags) {
  return measure_median(2000, [&] { close(open("opened", flags, 0666)); });
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (argc > 1) return MPI_Finalize();
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double large = measure_one_way(rank, 4 << 20, 300);
  const double medium = measure_one_way(rank, 64 << 10, 3000);
  if (rank == 0) {
    const double writing = measure_open(O_WRONLY | O_CREAT);
    std::printf(
        R"({"4 MiB message": %g, "64 KiB message": %g, "open to write": %g, "open to read": %g})"
        "\n",
        large, medium, writing, measure_open(O_RDONLY));
  }
  MPI_Finalize();
}
