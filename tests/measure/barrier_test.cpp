#include "pintick/mpi/barrier.hpp"

#include "pintick/measure/loop.hpp"
#include "pintick/mpi/clock.hpp"
#include "pintick/mpi/collective.hpp"
#include "scripted_clock.hpp"
#include "support/support.hpp"

using namespace pintick;
using doctest::Approx;

TEST_CASE("a sample is the slowest rank's, and each rank's own time is kept") {
  const int rank = mpi::rank(MPI_COMM_WORLD);
  const int ranks = mpi::size(MPI_COMM_WORLD);
  double time = 0;
  Loop loop{ScriptedClock{&time}, mpi::Barrier{MPI_COMM_WORLD}, ForSamples{15}};
  const Result result = loop.run("uneven", [&] { time += 1e-3 * (rank + 1); });
  CHECK(result.time.median == Approx(1e-3 * ranks).scale(0));
  CHECK(result.root == (rank == 0));
  if (rank != 0) return;
  REQUIRE(result.ranks.size() == static_cast<std::size_t>(ranks));
  CHECK(result.ranks.front().time.median == Approx(1e-3).scale(0));
  CHECK(result.hosts.at(0).ranks == ranks);
  CHECK(result.hosts.at(0).mean == Approx(1e-3 * (ranks + 1) / 2).scale(0));
  CHECK(result.placement.back().rank == ranks - 1);
}

TEST_CASE("a sweep gives each point the slowest rank's time or the mean of the ranks") {
  const int rank = mpi::rank(MPI_COMM_WORLD);
  const int ranks = mpi::size(MPI_COMM_WORLD);
  for (const Reduction reduction : {Reduction::slowest_rank, Reduction::mean_of_ranks}) {
    double time = 0;
    LoopOptions options;
    options.reduction = reduction;
    Loop loop{ScriptedClock{&time}, mpi::Barrier{MPI_COMM_WORLD}, ForSamples{6}, options};
    const Report report = loop.sweep("uneven", "n", std::vector<int>{1, 2, 3},
                                     [&](int n) { time += 1e-3 * n * (rank + 1); });
    const double factor = reduction == Reduction::slowest_rank ? ranks : (ranks + 1) / 2.0;
    REQUIRE(report.series.at(0).points.size() == 3);
    for (const Point& point : report.series[0].points) {
      CHECK(point.value == Approx(1e-3 * point.x * factor).scale(0));
    }
    CHECK(report.root == (rank == 0));
    if (rank == 0)
      CHECK(report.measurements.at(2).ranks.back().time.median == Approx(3e-3 * ranks).scale(0));
  }
}

TEST_CASE("ranks make the same calls though their clocks, speeds and stop rules differ") {
  const int rank = mpi::rank(MPI_COMM_WORLD);
  double time = 0;
  double calls = 0;
  Loop loop{ScriptedClock{&time, 1e-7 * rank}, mpi::Barrier{MPI_COMM_WORLD},
            ForSamples{static_cast<std::uint64_t>(10 + 7 * rank), 30.0 + rank}};
  const Result result = loop.run("", [&] { time += 1e-6 * (3 + rank), ++calls; });
  CHECK(result.time.samples == 10);
  CHECK(mpi::broadcast(MPI_COMM_WORLD, calls) == calls);
}

TEST_CASE("a collective body can be timed on MPI's clock") {
  Loop loop{mpi::Clock{}, mpi::Barrier{MPI_COMM_WORLD}, UntilPrecise{0.05, 0.3}};
  const Result result = loop.run("barrier", [] { MPI_Barrier(MPI_COMM_WORLD); });
  CHECK(result.time.median > 0);
  CHECK(mpi::broadcast(MPI_COMM_WORLD, result.time.median) == result.time.median);
}

TEST_CASE("set-up that fails on one rank fails on all") {
  const int last = mpi::size(MPI_COMM_WORLD) - 1;
  const std::string message = support::error_of([&] {
    mpi::agree(MPI_COMM_WORLD, [&] {
      if (mpi::rank(MPI_COMM_WORLD) == last) throw Error("planted");
    });
  });
  CHECK(message ==
        (last == 0 ? "planted"
                   : "rank " + std::to_string(last) + " on " + mpi::host_name() + ": planted"));
}

// throwing_body.sh expects this to end the job.
TEST_CASE("a body throws on rank 1" * doctest::skip()) {
  Loop{mpi::Clock{}, mpi::Barrier{MPI_COMM_WORLD}, ForSamples{5}}.run("", [] {
    if (mpi::rank(MPI_COMM_WORLD) == 1) throw Error("planted");
    MPI_Barrier(MPI_COMM_WORLD);
  });
  FAIL("the job went on");
}
