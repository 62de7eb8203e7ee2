#include "pintick/kernels/comm/sweep/measurements.hpp"

#include <cmath>

#include "pintick/kernels/comm/point_to_point.hpp"
#include "pintick/kernels/comm/sweep/rank_record.hpp"
#include "pintick/measure/sweep.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using pt::comm_detail::SampleRequest;
using pt::comm_detail::SweepPoint;

namespace {

// A network whose clock moves only as samples are taken.
struct ScriptedNetwork {
  pt::mpi::SweepOptions options{pt::doublings(1, 4 << 20)};
  double round_trip = 2e-6;
  double bandwidth = 1e10;
  double cliff_above = HUGE_VAL;
  double congested_from = HUGE_VAL;
  double congested_until = 0;
  double trial_stall = 0;
  double now = 0;
  std::vector<SampleRequest> requests{};

  double healthy_seconds(std::size_t bytes, int window) const {
    return round_trip + window * static_cast<double>(bytes) / bandwidth;
  }

  pt::comm_detail::SweepRecord sweep(const pt::mpi::KernelInfo& kernel = pt::mpi::Bandwidth::info) {
    const auto take_sample = [this](const SampleRequest& request) {
      double seconds = healthy_seconds(request.bytes, request.window);
      if (static_cast<double>(request.bytes) > cliff_above) seconds /= 0.8;
      if (now > congested_from && now < congested_until) seconds *= 5;
      if (request.validate && request.warmup == 0 && request.window == 8) seconds += trial_stall;
      now += seconds * (request.warmup + request.iterations);
      requests.push_back(request);
      return pt::comm_detail::SampleTimes{seconds, seconds, seconds, seconds};
    };
    return pt::comm_detail::SweepMeasurements(kernel, options, 1, take_sample,
                                              [this] { return now; })
        .run();
  }
};

}  // namespace

TEST_CASE("a healthy curve keeps its sizes, each with enough samples for an interval") {
  ScriptedNetwork network;
  const auto record = network.sweep();
  CHECK(record.points.size() == network.options.sizes.size());
  for (const SweepPoint& point : record.points) {
    CHECK(point.result.time.confidence >= 0.95);
    CHECK(point.window == 64);
  }
}

TEST_CASE("short windows keep the rate within 1%, so a distant peer gets full ones") {
  for (const double round_trip : {2e-6, 1e-5, 1e-3}) {
    ScriptedNetwork network;
    network.round_trip = round_trip;
    network.options.short_windows = true;
    const auto points = network.sweep().points;
    CHECK(points.size() == network.options.sizes.size());
    CHECK(points.back().window == (round_trip < 1e-3 ? 8 : 64));
    for (const SweepPoint& point : points) {
      CHECK(point.result.time.confidence >= 0.95);
      CHECK(point.result.time.median / point.window ==
            doctest::Approx(network.healthy_seconds(point.bytes, 64) / 64).epsilon(0.01).scale(0));
    }
    for (const SampleRequest& request : network.requests) {
      const bool timed = request.point != SampleRequest::none && !request.validate;
      if (request.window == 8 && timed) CHECK(request.warmup == 1);
    }
  }
}

TEST_CASE("windows stay full where a short one would show its round trips or cold caches") {
  ScriptedNetwork stalled;
  stalled.round_trip = 1e-4;
  stalled.trial_stall = 0.2;  // A TCP retransmission.
  ScriptedNetwork unwarmed;
  unwarmed.options.warmup = 0;
  for (ScriptedNetwork* network : {&stalled, &unwarmed}) {
    network->options.short_windows = true;
    for (const SweepPoint& point : network->sweep().points) CHECK(point.window == 64);
  }
}

TEST_CASE("a knee is located to an eighth of a doubling") {
  for (const double knee : {5000.0, 263000.0, 400000.0}) {
    ScriptedNetwork network;
    network.options.short_windows = knee > 300000;  // So that the windows differ across it.
    network.cliff_above = knee;
    const auto points = network.sweep().points;
    std::size_t past = 0;
    while (static_cast<double>(points.at(past).bytes) <= knee) ++past;
    CHECK(static_cast<double>(points[past].bytes - points[past - 1].bytes) <= knee / 8);
    CHECK(points[past].result.time.confidence >= 0.95);
  }
}

TEST_CASE("passing congestion leaves no mark on the curve") {
  ScriptedNetwork network;
  network.congested_from = 0.05;
  network.congested_until = 0.15;
  int hit = 0;
  for (const SweepPoint& point : network.sweep(pt::mpi::Latency::info).points) {
    CHECK(point.result.time.median == network.healthy_seconds(point.bytes, 1));
    hit += point.result.time.max > point.result.time.median ? 1 : 0;
  }
  CHECK(hit >= 15);
}

TEST_CASE("each pass has an order of its own") {
  ScriptedNetwork network;
  network.sweep(pt::mpi::Latency::info);
  const std::size_t points = network.options.sizes.size();
  int same = 0;
  for (std::size_t i = points; i < 2 * points; ++i) {
    same += network.requests.at(i).bytes == network.requests.at(i + points).bytes ? 1 : 0;
  }
  CHECK(same < 5);
}

TEST_CASE("given counts are kept exactly, in samples short enough to interrupt") {
  for (const int iterations : {1, 7, 1000}) {
    ScriptedNetwork network;
    network.options.iterations = iterations;
    for (const SweepPoint& point : network.sweep().points) CHECK(point.iterations == iterations);
    for (const SampleRequest& request : network.requests) {
      CHECK(request.iterations * network.healthy_seconds(request.bytes, request.window) <= 0.05);
    }
  }
}

TEST_CASE("a time limit holds on any link") {
  for (const double bandwidth : {1e6, 2.5e7, 1e9, 1e10}) {
    ScriptedNetwork network;
    network.bandwidth = bandwidth;
    network.options.seconds = 2;
    const auto record = network.sweep();
    CHECK(network.now <= 2.1);
    CHECK((record.left_out == 0) == (bandwidth >= 1e9));
    for (const SweepPoint& point : record.points) CHECK(point.result.time.samples >= 5);
  }
}

TEST_CASE("a change of speed between samples does not pass for overlap") {
  pt::comm_detail::OverlapSamples samples;
  // Nothing is hidden, and the machine speeds up within the middle sample.
  for (const auto& [pure, in_mpi] : {std::pair{2.0, 2.0}, {2.0, 1.0}, {1.0, 1.0}}) {
    pt::comm_detail::SampleTimes times{pure};
    times.overlapped[pt::comm_detail::in_mpi] = in_mpi;
    samples.add(times);
  }
  pt::records_detail::PointMetrics metrics;
  samples.add_overlap(metrics, 2);
  CHECK(metrics.get("overlap_share", -1) == 0);
}

TEST_CASE("a pair's relation is the closest thing that it shared throughout") {
  // id, core, L3, NUMA node, package
  const std::vector<pt::Cpu> cpus = {
      {0, 0, 0, 0, 0}, {1, 0, 0, 0, 0}, {2, 1, 0, 0, 0}, {3, 2, 1, 0, 0}, {4, 3, 2, 1, 1}};
  const auto shared = [&](const pt::CpuSet& second_on, const char* host = "a") {
    return pt::comm_detail::shared_by({0, {0, "a"}, {}, {0}}, {1, {1, host}, {}, second_on}, cpus);
  };
  CHECK(shared({1}) == "core");
  CHECK(shared({2}) == "cache");
  CHECK(shared({3}) == "socket");
  CHECK(shared({4}) == "host");
  CHECK(shared({2, 4}) == "varying");
  CHECK(shared({0}, "b") == "network");
}
