// Programs with MPI for ranks.sh and simulated.sh, chosen by the first argument.

#include <unistd.h>

#include <string>

#include "pintick/mpi.hpp"

namespace {

void sleep_in_region(const std::string& name, int milliseconds) {
  PINTICK_REGION(name);
  usleep(1000 * static_cast<unsigned>(milliseconds));
}

// The ranks disagree on which regions exist, in what order, and on how often they run.
void uneven(int rank, int ranks) {
  if (rank == ranks - 1) sleep_in_region("only last", 1);
  if (rank != 0) sleep_in_region("skipped by 0", 1);
  for (int i = 0; i <= rank; ++i) sleep_in_region("loop", 1);
  pintick_begin("A");
  pintick_begin("B");
  pintick_end("A");
}

void steps(int rank, int late_milliseconds) {
  for (int step = 0; step < 4; ++step) {
    PINTICK_REGION("step");
    sleep_in_region("work", 30 + (rank == 1 ? late_milliseconds : 0));
    {
      PINTICK_REGION("sum");
      MPI_Barrier(MPI_COMM_WORLD);
    }
    sleep_in_region("after", 1);
  }
}

// 10 groups of 49 leaves. A rank has the leaves from its own number mod 32 on, so 80 exist.
void wide(int rank) {
  for (int group = 0; group < 10; ++group) {
    PINTICK_REGION("g" + std::to_string(group));
    for (int leaf = rank % 32; leaf < rank % 32 + 49; ++leaf) {
      PINTICK_REGION(std::to_string(leaf));
      if (group == 3 && leaf == 40) usleep(rank == 201 ? 900000 : 100000);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = pintick::mpi::rank(MPI_COMM_WORLD);
  const std::string program = argv[1];
  MPI_Barrier(MPI_COMM_WORLD);
  if (program == "uneven") uneven(rank, pintick::mpi::size(MPI_COMM_WORLD));
  if (program == "late") steps(rank, 90);
  if (program == "even") steps(rank, 0);
  if (program == "wide") wide(rank);
  if (program == "silent" || program == "stopped")
    sleep_in_region("rank " + std::to_string(rank), 1);
  if (program == "stopped") {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) pintick::write_file("ready", "");
    sleep(60);
  }
  if (program != "silent") pintick::mpi::report_regions(MPI_COMM_WORLD);
  MPI_Finalize();
}
