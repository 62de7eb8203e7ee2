#include <dlfcn.h>

#include <cmath>

#include "pintick/measure/loop.hpp"
#include "pintick/mpi/global_start.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using pt::group_detail::sleep_for;

namespace {

int world_rank() { return pt::mpi::rank(MPI_COMM_WORLD); }

// Neither a time namespace nor libfaketime changes what the C library's own CLOCK_REALTIME says.
double true_seconds() {
  static const auto read = reinterpret_cast<int (*)(clockid_t, timespec*)>(
      dlsym(dlopen("libc.so.6", RTLD_NOW), "clock_gettime"));
  timespec time{};
  read(CLOCK_REALTIME, &time);
  return static_cast<double>(time.tv_sec % 10000000) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// How far a clock is ahead of the true time, from the tightest of several bracketed readings.
struct Lead {
  double seconds = 0;
  double slack = HUGE_VAL;

  template <class Read>
  explicit Lead(Read read) {
    for (int attempt = 0; attempt < 50; ++attempt) {
      const double before = true_seconds();
      const double reading = read();
      const double half = (true_seconds() - before) / 2;
      if (half + 2e-8 >= slack) continue;
      seconds = reading - before - half;
      slack = half + 2e-8;
    }
  }
};

// Checks the clock against rank 0's, which must keep the true rate.
template <class Clock>
void check_bound(const pt::mpi::GlobalClock<Clock>& clock) {
  const Lead own([&] { return clock.now(); });
  const double error = clock.error();
  const double wrong_by = std::fabs(own.seconds - pt::mpi::broadcast(MPI_COMM_WORLD, own.seconds));
  CHECK(wrong_by <= error + own.slack + pt::mpi::broadcast(MPI_COMM_WORLD, own.slack));
  CHECK(error < 0.5);
}

struct SkewedClock {
  double shift = 0;
  double rate = 1;
  double now() const { return shift + rate * true_seconds(); }
};

// Generous, because these ranks may have to share a core.
constexpr double any_lateness = 10;

}  // namespace

TEST_CASE("ranks on one host share a clock, and hosts agree within the bound") {
  pt::mpi::GlobalClock<> clock(MPI_COMM_WORLD);
  const auto host = pt::mpi::Communicator::same_host(MPI_COMM_WORLD);
  int hosts = pt::mpi::rank(host) == 0 ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &hosts, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  check_bound(clock);
  if (hosts == 1) {
    CHECK(clock.clocks() == 1);
    CHECK(clock.offset() == 0);
    CHECK(clock.error() == 0);
    return;
  }
  sleep_for(2);
  check_bound(clock);
  clock.synchronise();
  sleep_for(0.5);
  check_bound(clock);
  // For hosts.sh, which knows what it planted.
  std::printf(
      "{\"host\": \"%s\", \"offset\": %.9f, \"error\": %.9f, \"drift\": %.9f, "
      "\"clocks\": %d}\n",
      pt::mpi::host_name().c_str(), clock.offset(), clock.error(), clock.drift(), clock.clocks());
}

TEST_CASE("a clock of the user's own is measured on every rank, with its drift") {
  const SkewedClock skewed{-1000.0 * world_rank(), world_rank() % 2 == 0 ? 1 : 1.0005};
  pt::mpi::GlobalClock clock(MPI_COMM_WORLD, skewed);
  CHECK(clock.clocks() == pt::mpi::size(MPI_COMM_WORLD));
  check_bound(clock);
  sleep_for(0.2);
  check_bound(clock);
  clock.synchronise();
  check_bound(clock);
}

TEST_CASE("the model's bound holds for any asymmetry, and tightens as drift is learnt") {
  pt::base_detail::Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const double drift = (2 * random.uniform() - 1) * 900e-6;
    const auto offset = [&](double local) { return 42 + drift * local; };
    pt::mpi_detail::ClockModel model;
    double local = 0;
    for (int pass = 0; pass < 30; ++pass, local += random.uniform()) {
      if (pass > 0) CHECK(std::fabs(model.offset(local) - offset(local)) <= model.error(local));
      pt::mpi_detail::OffsetBounds bounds(model);
      for (int exchange = 0; exchange < 10; ++exchange) {
        const double sent = local;
        const double read = sent + 5e-6 * random.uniform();
        local = read + 1e-6 + 20e-6 * random.uniform();
        bounds.add(sent, read + offset(read), 0, local);
      }
      model.add(bounds.estimate(1e-9));
    }
    CHECK(std::fabs(model.drift() - drift) <= model.drift_error());
    CHECK(model.drift_error() < 5e-6);
  }
}

// Other load would make another rank the last, so CMakeLists.txt runs it apart from the others.
TEST_CASE("a global start names the rank that holds up a collective on any communicator" *
          doctest::skip()) {
  const auto reversed = pt::mpi::Communicator::split(MPI_COMM_WORLD, 0, -world_rank());
  const int ranks = pt::mpi::size(reversed);
  const bool late = pt::mpi::rank(reversed) == ranks - 1;
  pt::Loop loop{pt::MonotonicClock{}, pt::mpi::GlobalStart{reversed, any_lateness},
                pt::ForSamples{16}};
  const pt::Result result = loop.run("late", [&] {
    if (late) sleep_for(0.02);
    loop.sync().arrive();
    MPI_Barrier(reversed);
  });
  CHECK(result.time.samples == 16);
  CHECK(result.metrics.has("start_skew_seconds"));
  if (!result.root || ranks == 1) return;
  const pt::Finding* finding = support::find(result.findings, "late-rank");
  REQUIRE(finding != nullptr);
  CHECK(support::contains(finding->message, "Rank " + std::to_string(ranks - 1) + " on "));
  CHECK(result.ranks.back().last_arrivals >= 14);
}

TEST_CASE("a global start names each point's own late rank in a sweep" * doctest::skip()) {
  const int last = pt::mpi::size(MPI_COMM_WORLD) - 1;
  pt::Loop loop{pt::MonotonicClock{}, pt::mpi::GlobalStart{MPI_COMM_WORLD, any_lateness},
                pt::ForSamples{6}};
  const pt::Report report = loop.sweep("late", "rank", std::vector{0, last}, [&](int late) {
    if (world_rank() == late) sleep_for(0.01);
  });
  if (!report.root) return;
  for (const pt::Result& result : report.measurements) {
    double rounds = 0;
    for (const pt::RankResult& rank : result.ranks)
      rounds += static_cast<double>(rank.last_arrivals);
    const auto late = static_cast<std::size_t>(result.metrics.get("rank", -1));
    CHECK(static_cast<double>(result.ranks.at(late).last_arrivals) > 0.75 * rounds);
  }
}

TEST_CASE("a negative tolerance is refused on every rank") {
  CHECK(support::contains(support::error_of([] { pt::mpi::GlobalStart(MPI_COMM_WORLD, -1.0); }),
                          "negative"));
}
