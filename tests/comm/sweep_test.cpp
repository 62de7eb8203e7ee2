#include "pintick/measure/sweep.hpp"
#include "pintick/kernels/comm/collectives.hpp"
#include "pintick/kernels/comm/halo.hpp"
#include "pintick/kernels/comm/nonblocking.hpp"
#include "pintick/kernels/comm/pair_probe.hpp"
#include "pintick/kernels/comm/plane_wave.hpp"
#include "pintick/kernels/comm/sweeps.hpp"
#include "support/support.hpp"

namespace pt = pintick;
namespace mpi = pintick::mpi;

namespace {

int ranks() { return mpi::size(MPI_COMM_WORLD); }
int this_rank() { return mpi::rank(MPI_COMM_WORLD); }

mpi::SweepOptions brief(std::vector<std::size_t> sizes) {
  mpi::SweepOptions options;
  options.sizes = std::move(sizes);
  options.iterations = 3;
  options.window = 4;
  options.refine = false;
  return options;
}

// The damage is real: these stand between the kernels and MPI, as a faulty transport would.
bool damaging = false;

int damaged(int status, void* buffer, int bytes) {
  if (damaging && bytes >= 4096) static_cast<unsigned char*>(buffer)[bytes - 2] ^= 0x40;
  return status;
}

int size_of(MPI_Datatype type) {
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  return bytes;
}

// A non-blocking call's result is damaged once it is there.
void* pending = nullptr;
int pending_bytes = 0;
int test_calls = 0;

}  // namespace

extern "C" {

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  damaged(0, const_cast<void*>(data), count);
  return PMPI_Send(data, count, type, to, tag, comm);
}
int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  damaged(0, const_cast<void*>(data), count);
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}
int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return damaged(PMPI_Bcast(data, count, type, root, comm), data, count);
}
int MPI_Reduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm) {
  return damaged(PMPI_Reduce(in, out, count, type, op, root, comm), out, count * size_of(type));
}
int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  return damaged(PMPI_Allreduce(in, out, count, type, op, comm), out, count * size_of(type));
}
int MPI_Allgather(const void* in, int count, MPI_Datatype type, void* out, int, MPI_Datatype,
                  MPI_Comm comm) {
  return damaged(PMPI_Allgather(in, count, type, out, count, type, comm), out, count);
}
int MPI_Alltoall(const void* in, int count, MPI_Datatype type, void* out, int, MPI_Datatype,
                 MPI_Comm comm) {
  return damaged(PMPI_Alltoall(in, count, type, out, count, type, comm), out, count);
}
int MPI_Alltoallv(const void* in, const int* counts, const int* offsets, MPI_Datatype type,
                  void* out, const int* out_counts, const int* out_offsets, MPI_Datatype,
                  MPI_Comm comm) {
  return damaged(
      PMPI_Alltoallv(in, counts, offsets, type, out, out_counts, out_offsets, type, comm), out,
      counts[0]);
}
int MPI_Reduce_scatter(const void* in, void* out, const int* counts, MPI_Datatype type, MPI_Op op,
                       MPI_Comm comm) {
  return damaged(PMPI_Reduce_scatter(in, out, counts, type, op, comm), out,
                 counts[this_rank()] * size_of(type));
}
int MPI_Iallreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request* request) {
  pending = out;
  pending_bytes = count * size_of(type);
  return PMPI_Iallreduce(in, out, count, type, op, comm, request);
}
int MPI_Ialltoall(const void* in, int count, MPI_Datatype type, void* out, int, MPI_Datatype,
                  MPI_Comm comm, MPI_Request* request) {
  pending = out;
  pending_bytes = count;
  return PMPI_Ialltoall(in, count, type, out, count, type, comm, request);
}
int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return damaged(PMPI_Wait(request, status), pending, std::exchange(pending_bytes, 0));
}
int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  ++test_calls;
  return PMPI_Test(request, done, status);
}
}

TEST_CASE_TEMPLATE("a kernel delivers its payload, and notices when it does not", Kernel,
                   mpi::Latency, mpi::Bandwidth, mpi::Bibandwidth, mpi::Allreduce<>,
                   mpi::Reduce<double>, mpi::Bcast, mpi::Allgather, mpi::Alltoall, mpi::Alltoallv,
                   mpi::ReduceScatter<>, mpi::Iallreduce<double>, mpi::Ialltoall, mpi::Halo<>,
                   mpi::PlaneWave<>) {
  mpi::SweepOptions options = brief({8, 104, 25000});
  const auto sweep = [&] { return mpi::sweep_sizes<Kernel>(MPI_COMM_WORLD, options); };
  if (Kernel::info.paired() && ranks() == 1) {
    CHECK(support::contains(support::error_of(sweep), "needs two ranks"));
    return;
  }
  const pt::Report reused = sweep();
  options.rotating_bytes = 1 << 16;
  const pt::Report rotating = sweep();
  damaging = true;
  const pt::Report faulty = sweep();
  damaging = false;

  CHECK(reused.root == (this_rank() == 0));
  if (!reused.root) return;
  CHECK(reused.series.at(0).tags.get("buffers") == "reused");
  CHECK(rotating.series.at(0).tags.get("buffers") == "rotating");
  for (const pt::Report& report : {reused, rotating}) {
    CHECK(support::find(report.findings, "validation-failed") == nullptr);
    CHECK(report.series.at(0).points.size() == 3);
    for (const pt::Point& point : report.series.at(0).points) {
      CHECK((0 < point.low && point.low <= point.value && point.value <= point.high));
      CHECK(point.metrics.get("iterations") == 3);
      CHECK(point.metrics.has("overlap_share") == Kernel::info.nonblocking);
    }
  }
  CHECK(support::find(faulty.findings, "validation-failed") != nullptr);
  // Small messages are not damaged, but a plane-wave step of any size sums a large matrix.
  if (!std::is_same_v<Kernel, mpi::PlaneWave<>>)
    CHECK(support::find(faulty.measurements.at(0).findings, "validation-failed") == nullptr);
  CHECK(support::find(faulty.measurements.at(2).findings, "validation-failed") != nullptr);
  CHECK(rotating.series.at(0).description.buffers == pt::BufferUse::rotating);
  CHECK(reused.series.at(0).description.operation != pt::Operation::unknown);
}

TEST_CASE("the overlap follows from the times beside it, however the ranks are reduced") {
  mpi::SweepOptions options = brief({4096});
  for (const auto reduction : {pt::Reduction::mean_of_ranks, pt::Reduction::slowest_rank}) {
    options.reduction = reduction;
    options.test_calls = reduction == pt::Reduction::slowest_rank ? 5 : 0;
    test_calls = 0;
    const pt::Report report = mpi::sweep_sizes<mpi::Ialltoall>(MPI_COMM_WORLD, options);
    CHECK(test_calls == options.test_calls * (1 + 3));  // The trial and the iterations.
    if (!report.root) continue;
    const pt::Point& point = report.series.at(0).points.at(0);
    const double compute = point.metrics.get("compute_seconds");
    const double exposed = point.metrics.get("overall_seconds") - compute;
    CHECK(compute >= 0.999 * point.value);
    CHECK(exposed > 0);
    CHECK(point.metrics.get("overlap_share") ==
          doctest::Approx(std::max(0.0, 1 - exposed / point.value)));
    CHECK((report.measurements.at(0).metrics.get("test_seconds") > 0) == (options.test_calls > 0));
  }
}

TEST_CASE("rotating messages walk through the pool, and reused ones stay put") {
  mpi::MessagePool reused(1000, 0);
  const char* const fixed = reused.next(1000);
  CHECK(reused.next(1000) == fixed);
  mpi::MessagePool rotating(1000, 3072);
  const char* const first = rotating.next(1000);
  for (const int offset : {1024, 2048, 0}) CHECK(rotating.next(1000) - first == offset);
}

TEST_CASE("a rank sweep doubles up to all ranks") {
  const pt::Report report = mpi::sweep_ranks<mpi::BarrierKernel>(MPI_COMM_WORLD, brief({}));
  if (!report.root) return;
  const pt::Series& series = report.series.at(0);
  CHECK(series.x == "ranks");
  CHECK(series.points.front().x == std::min(2, ranks()));
  CHECK(series.points.back().x == ranks());
  CHECK(report.placement.back().rank == ranks() - 1);
}

TEST_CASE("each point has a Result with its ranks' own times, reduced as asked") {
  mpi::SweepOptions options = brief({8, 64});
  options.passes = 1;
  for (const auto reduction : {pt::Reduction::mean_of_ranks, pt::Reduction::slowest_rank}) {
    if (reduction == pt::Reduction::slowest_rank) options.reduction = reduction;
    const pt::Report report = mpi::sweep_sizes<mpi::Bcast>(MPI_COMM_WORLD, options);
    if (!report.root) continue;
    const pt::Result& result = report.measurements.at(1);
    CHECK(result.metrics.get("bytes") == 64);
    CHECK(result.time.median == report.series.at(0).points.at(1).value);
    CHECK(result.ranks.size() == static_cast<std::size_t>(ranks()));
    double mean = 0;
    double slowest = 0;
    for (const pt::RankResult& rank : result.ranks) {
      CHECK((rank.time.samples == 1 && rank.evidence.seconds > 0));
      mean += rank.time.median / ranks();
      slowest = std::max(slowest, rank.time.median);
    }
    CHECK(result.time.median == doctest::Approx(options.reduction ? slowest : mean).scale(0));
  }
}

TEST_CASE("pairs need not include rank 0, and an odd rank sits out") {
  if (ranks() == 1) return;
  mpi::SweepOptions options = brief({64});
  const pt::Report pairs = mpi::sweep_pairs(MPI_COMM_WORLD, options);
  options.pair = {ranks() - 1, ranks() - 2};
  const pt::Report chosen = mpi::sweep_sizes<mpi::Latency>(MPI_COMM_WORLD, options);
  if (this_rank() != 0) return;
  CHECK(pairs.series.at(0).x == "pairs");
  const pt::Point& point = pairs.series.at(0).points.back();
  CHECK(point.value == doctest::Approx(64 * point.metrics.get("messages_per_second")));
  CHECK(chosen.placement.front().rank == ranks() - 2);
  CHECK(chosen.series.at(0).points.size() == 1);
}

TEST_CASE("groups spread over hosts, and pair the first two") {
  const auto hosts = pt::comm_detail::ranks_by_host({"a", "a", "a", "b", "b", "c"});
  CHECK(pt::comm_detail::spread_over_hosts(hosts) == std::vector<int>{0, 3, 5, 1, 4, 2});
  CHECK(pt::comm_detail::pair_up(hosts) == std::vector<int>{0, 3, 1, 4});
  CHECK(pt::comm_detail::pair_up({{0, 1, 2, 3, 4}}) == std::vector<int>{0, 2, 1, 3});
}

TEST_CASE("one rank's interruption ends the sweep on all, and keeps its points") {
  mpi::SweepOptions options = brief({8, 16, 32});
  options.iterations = 2000000000;
  options.interrupted = [samples = 0]() mutable {
    return this_rank() == ranks() - 1 && ++samples > 1;
  };
  const pt::Report report = mpi::sweep_sizes<mpi::Bcast>(MPI_COMM_WORLD, options);
  if (!report.root) return;
  CHECK(report.series.at(0).points.size() == 2);
  CHECK(support::find(report.findings, "incomplete-run") != nullptr);
}

TEST_CASE("what cannot work is refused on every rank") {
  const auto refusal = [](const mpi::SweepOptions& options, const std::vector<int>& counts = {}) {
    return support::error_of(
        [&] { mpi::sweep_ranks<mpi::Allreduce<>>(MPI_COMM_WORLD, options, counts); });
  };
  CHECK(support::contains(refusal(brief({1})), "at least 4 bytes"));
  CHECK(support::contains(refusal(brief({std::size_t{1} << 33})), "count limit"));
  CHECK(support::contains(refusal(brief({8}), {ranks() + 1}), "launch more ranks"));
  mpi::SweepOptions huge = brief({8});
  huge.rotating_bytes = std::size_t{1} << 48;
  CHECK(support::contains(refusal(huge), "of memory"));
  mpi::SweepOptions negative = brief({8});
  negative.test_calls = -1;
  CHECK(support::contains(refusal(negative), "calls of MPI_Test"));
  if (ranks() < 3) return;
  const auto past_offsets = [] {
    mpi::sweep_sizes<mpi::Alltoallv>(MPI_COMM_WORLD, brief({1 << 30}));
  };
  CHECK(support::contains(support::error_of(past_offsets), "offset limit"));
}

TEST_CASE("disjoint pairs probe at once, and both ends get the same figures") {
  mpi::PairProbe probe(MPI_COMM_WORLD, 1 << 16);
  CHECK(
      support::contains(support::error_of([&] { probe.latency(this_rank(), 1); }), "another rank"));
  const int peer = this_rank() ^ 1;
  if (peer >= ranks()) return;
  const double local[] = {probe.latency(peer, 0.1).value, probe.bandwidth(peer, 0.1).value};
  double peer_values[2] = {};
  MPI_Sendrecv(local, 2, MPI_DOUBLE, peer, 0, peer_values, 2, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  CHECK((local[0] > 0 && local[0] == peer_values[0]));
  CHECK((local[1] > 0 && local[1] == peer_values[1]));
}
