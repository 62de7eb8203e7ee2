#include "pintick/rules/curves.hpp"

#include <algorithm>
#include <cmath>

#include "pintick/base/random.hpp"
#include "pintick/rules/profile/imbalance.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using support::alarms;
using support::contains;
using support::find;

namespace {

constexpr double kib = 1024;

// A link of 2 us and 10 GB/s, from 1 B to 4 MiB, whose time is stretched by `slowdown(bytes)`.
template <class Slowdown>
pt::Series sweep(const std::string& unit, const std::string& path, Slowdown slowdown,
                 double step = 2) {
  pt::Series series{unit == "s" ? "latency" : "bandwidth", "bytes", unit, {}, {{"path", path}}};
  for (double x = 1; x <= 4096 * kib; x = std::ceil(x * step)) {
    const double time = (2e-6 + x / 1e10) * slowdown(x);
    const double value = unit == "s" ? time : x / time;
    series.points.push_back({x, value, value, value});
  }
  return series;
}

auto slower(double from, double to, double factor) {
  return [=](double x) { return x >= from && x <= to ? factor : 1.0; };
}

pt::Series counted(const std::string& name, const std::string& x, const std::string& unit,
                   double first, const std::vector<double>& values, double scale) {
  pt::Series series{name, x, unit};
  for (const double value : values) {
    series.points.push_back({first, value * scale, value * scale, value * scale});
    first *= 2;
  }
  return series;
}

pt::Findings diagnose(const std::vector<pt::Series>& series, double expected = 0) {
  pt::Report report;
  report.series = series;
  return pt::diagnose_curves(report, {expected});
}

// A copy, since the findings are often a temporary.
pt::Finding require(const pt::Findings& findings, const std::string& id) {
  REQUIRE_MESSAGE(find(findings, id), id);
  return *find(findings, id);
}

// All of each finding but its message, which quotes the name.
std::string verdicts(const pt::Findings& findings) {
  std::string all;
  for (const pt::Finding& finding : findings) {
    all += finding.id + ' ' + name(finding.severity) + ' ' +
           std::to_string(finding.at.value_or(0)) + ' ' +
           std::to_string(finding.series.value_or(-1)) + ' ' + finding.cause + finding.advice +
           '\n';
  }
  return all;
}

// Names that suggest each kind of operation, and some that suggest none.
const std::vector<std::string> names = {
    "transfer", "stream",    "copy",        "memory-latency", "latency",  "halo",   "PingPong",
    "sendrecv", "bandwidth", "band reduce", "orbital reduce", "alltoall", "gather", "plane-wave",
    "barrier",  ""};

int pick(pt::base_detail::Random& random, std::size_t choices) {
  return static_cast<int>(random.uniform() * static_cast<double>(choices));
}

// A few runs of one benchmark with any description, some of them with a fault.
std::vector<pt::Series> random_runs(pt::base_detail::Random& random) {
  const pt::Description description{static_cast<pt::Operation>(pick(random, 6)),
                                    static_cast<pt::BoundBy>(pick(random, 3)),
                                    static_cast<pt::MessagePath>(pick(random, 3))};
  const int shape = pick(random, 4);
  std::vector<pt::Series> runs;
  for (const int count : {2, 4, 8}) {
    const double factor = 1 + 12 * random.uniform() * random.uniform();
    const double from = std::exp2(pick(random, 23));
    if (shape < 2) {
      runs.push_back(sweep(
          shape == 0 ? "s" : "B/s", "",
          slower(pick(random, 3) == 0 ? 0 : from, from * std::exp2(pick(random, 12)), factor)));
      runs.back().tags.set(shape == 0 ? "ranks" : "pairs", std::to_string(count));
    } else {
      runs.push_back(counted("", shape == 2 ? "ranks" : "pairs", shape == 2 ? "s" : "B/s", 2,
                             {2, 4 * factor, 6 * factor, 8 * factor, 8 * factor},
                             shape == 2 ? 1e-6 : 1e9));
    }
    runs.back().description = description;
  }
  return runs;
}

}  // namespace

TEST_CASE("healthy curves with 5% jitter give no finding, at any spacing") {
  pt::base_detail::Random random(7);
  const auto jitter = [&](double) { return 0.95 + 0.1 * random.uniform(); };
  for (const double step : {1.1, 1.5, 2.0, 4.0, 10.0}) {
    for (int trial = 0; trial < 20; ++trial) {
      CHECK(diagnose({sweep("s", "inter", jitter, step), sweep("B/s", "inter", jitter, step)})
                .empty());
    }
  }
}

TEST_CASE("a cliff is a warning between nodes and a note within one") {
  const auto fault = slower(512 * kib, 1e9, 1.5);
  const auto between = require(diagnose({sweep("B/s", "inter", fault)}), "bandwidth-cliff");
  CHECK(between.severity == pt::Severity::warning);
  CHECK(between.at == 512 * kib);
  CHECK(!contains(between.cause, "not the fabric"));
  CHECK(require(diagnose({sweep("B/s", "intra", fault)}), "bandwidth-cliff").severity ==
        pt::Severity::note);
}

TEST_CASE("a knee shared with one node points away from the network, and another knee does not") {
  const auto network = sweep("B/s", "inter", slower(512 * kib, 1e9, 1.5));
  const auto cause = [&](const std::string& path, double knee) {
    return diagnose({network, sweep("B/s", path, slower(knee, 1e9, 2))}).front().cause;
  };
  CHECK(contains(cause("intra", 512 * kib), "not the fabric"));
  CHECK(contains(cause("memory", 512 * kib), "not the fabric"));
  CHECK(!contains(cause("intra", 4096 * kib), "not the fabric"));
}

TEST_CASE("one low last size is only a note") {
  const auto findings = diagnose({sweep("B/s", "inter", slower(4096 * kib, 1e9, 1.4))});
  CHECK(find(findings, "bandwidth-cliff"));
  CHECK(alarms(findings) == "");
}

TEST_CASE("intervals that overlap silence every rule") {
  for (const char* unit : {"s", "B/s"}) {
    auto series = sweep(unit, "inter", [](double x) { return x == kib || x > 1e6 ? 12.0 : 1.0; });
    CHECK(alarms(diagnose({series})) != "");
    for (auto& point : series.points) {
      point.low /= 4;
      point.high *= 4;
    }
    CHECK(diagnose({series}).empty());
  }
}

TEST_CASE("a dip that many samples show is a note from 25% and a warning from 50%") {
  const auto dip = [](const char* path, double factor) {
    auto series = sweep("B/s", path, slower(8 * kib, 8 * kib, factor));
    for (auto& point : series.points) point.high *= 1.001;
    return diagnose({series});
  };
  CHECK(dip("inter", 2).empty());
  CHECK(require(dip("inter", 2.6), "bandwidth-dip").at == 8 * kib);
  CHECK(alarms(dip("inter", 2.6)) == "");
  CHECK(alarms(dip("inter", 4)) == "bandwidth-dip");
  CHECK(alarms(dip("intra", 4)) == "");
  CHECK(alarms(dip("intra", 13)) == "");
  CHECK(alarms(dip("intra", 30)) == "bandwidth-dip");
}

TEST_CASE("an inversion is placed at its worst size") {
  const auto findings = diagnose({sweep("s", "inter", slower(16 * kib, 64 * kib, 8))});
  CHECK(require(findings, "size-inversion").at == 64 * kib);
  CHECK(alarms(diagnose({sweep("s", "inter", slower(1, 1, 8))})) == "");
}

TEST_CASE("a jump is found once, between any sizes") {
  for (const double step : {1.1, 2.0}) {
    const auto findings = diagnose({sweep("s", "inter", slower(3000, 1e9, 4), step)});
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].id == "latency-jump");
    CHECK(*findings[0].at >= 3000);
    CHECK(*findings[0].at < 3000 * step);
    CHECK(alarms(findings) == "");
    CHECK(alarms(diagnose({sweep("s", "inter", slower(3000, 1e9, 12), step)})) == "latency-jump");
  }
}

TEST_CASE("rank counts off the logarithm are named") {
  const auto barrier = [](const std::vector<double>& times) {
    return diagnose({counted("barrier", "ranks", "s", 2, times, 1e-6)});
  };
  const auto healthy = barrier({2, 4.1, 5.9, 8, 10.2, 12});
  CHECK(alarms(healthy) == "");
  CHECK(contains(require(healthy, "scaling-fit").message, "2.01 us a doubling"));

  const auto broken = require(barrier({2, 4, 6, 25, 40, 12}), "scaling-break");
  CHECK(broken.at == 16);
  CHECK(contains(broken.message, "all but 16 ranks (25.0 us for 8.00 us expected), 32 ranks"));
  CHECK(contains(broken.cause, "congestion"));
  CHECK(contains(require(barrier({2, 4, 6, 25, 28, 30}), "scaling-break").cause, "joins"));
  CHECK(alarms(barrier({0.3, 0.5, 2.1, 3.2})) == "");
}

TEST_CASE("runs at several counts form one curve") {
  std::vector<pt::Series> runs;
  for (const int count : {16, 2, 8, 4}) {
    runs.push_back(sweep("s", "inter", slower(0, 1e9, count == 16 ? 5 : 1)));
    runs.back().name = "allreduce";
    runs.back().tags.set("ranks", std::to_string(count));
    runs.push_back(sweep("B/s", "inter", slower(0, 1e9, 1.0 / std::min(count, 4))));
    runs.back().tags.set("pairs", std::to_string(count));
  }
  CHECK(require(diagnose(runs), "scaling-break").at == 16);
  CHECK(require(diagnose(runs), "pair-saturation").at == 4);
}

TEST_CASE("pairs that keep adding bandwidth are not saturated") {
  CHECK(diagnose({counted("multipair", "pairs", "B/s", 1, {2, 4, 7.5, 12}, 1e9)}).empty());
  const auto full = diagnose({counted("multipair", "pairs", "B/s", 1, {2, 4, 7.5, 7.6}, 1e9)});
  CHECK(require(full, "pair-saturation").at == 4);
  CHECK(alarms(full) == "");
}

TEST_CASE("the plateau is held against the expected rate") {
  for (const char* unit : {"s", "B/s"}) {
    auto healthy = sweep(unit, "inter", slower(0, 0, 1));
    healthy.description.operation = pt::Operation::ping_pong;
    CHECK(diagnose({healthy}, 9e9).empty());
    CHECK(alarms(diagnose({healthy}, 10.2e9)) == "");
    CHECK(alarms(diagnose({healthy}, 12.5e9)) == "below-expected");
  }
}

TEST_CASE("a cliff is judged by what the series is bound by, whatever it is called") {
  auto series = sweep("B/s", "inter", slower(512 * kib, 1e9, 2.5));
  for (const char* name : {"transfer", "stream"}) {
    series.name = name;
    for (const auto bound_by : {pt::BoundBy::unknown, pt::BoundBy::communication}) {
      series.description.bound_by = bound_by;
      CHECK(alarms(diagnose({series})) == "bandwidth-cliff");
    }
    series.description.bound_by = pt::BoundBy::memory;
    CHECK(diagnose({series}).empty());
  }
}

TEST_CASE("a scaling break is judged by the operation, whatever it is called") {
  for (const char* name : {"orbital reduce", "band reduce"}) {
    const auto judged = [&](pt::Operation operation, double growth) {
      std::vector<pt::Series> runs;
      for (const int ranks : {2, 4}) {
        runs.push_back(sweep("s", "inter", slower(0, 1e9, ranks == 4 ? growth : 1)));
        runs.back().name = name;
        runs.back().tags.set("ranks", std::to_string(ranks));
        runs.back().description.operation = operation;
      }
      return diagnose(runs);
    };
    CHECK(judged(pt::Operation::collective, 2).empty());
    CHECK(alarms(judged(pt::Operation::collective, 3.5)) == "scaling-break");
    CHECK(judged(pt::Operation::point_to_point, 8).empty());
    // Each rank has three times the partners.
    for (const auto operation : {pt::Operation::personalised, pt::Operation::unknown}) {
      CHECK(require(judged(operation, 3.5), "scaling-break").severity == pt::Severity::note);
      CHECK(alarms(judged(operation, 8)) == "scaling-break");
    }
  }
}

TEST_CASE("times are held against a bandwidth only as far as they are one message's") {
  auto times = sweep("s", "inter", slower(0, 0, 1));
  const auto unstated = require(diagnose({times}, 20e9), "below-expected");
  CHECK(unstated.severity == pt::Severity::note);
  CHECK(contains(unstated.cause, "does not say"));
  auto own_code = times;
  own_code.tags = {};
  CHECK(diagnose({own_code}, 20e9).empty());
  times.description.operation = pt::Operation::collective;
  CHECK(diagnose({times}, 20e9).empty());
}

TEST_CASE("a description overrides the tags, and a guess is named") {
  auto series = sweep("B/s", "inter", slower(512 * kib, 1e9, 2.5));
  series.description.path = pt::MessagePath::intra;
  CHECK(alarms(diagnose({series})) == "");
  CHECK(!contains(require(diagnose({series}), "bandwidth-cliff").cause, "guess"));
  series.description.path_guessed_from = "its latency";
  CHECK(alarms(diagnose({series})) == "bandwidth-cliff");  // A tag is stated, and this is not.
  series.tags = {};
  CHECK(contains(require(diagnose({series}), "bandwidth-cliff").cause, "a guess from its latency"));
}

TEST_CASE("renaming never changes a verdict") {
  pt::base_detail::Random random(11);
  std::string seen;
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    std::vector<pt::Series> runs = random_runs(random);
    const std::string before = verdicts(diagnose(runs, 12.5e9));
    seen += before;
    for (const std::string& name : names) {
      for (pt::Series& run : runs) run.name = name;
      REQUIRE(verdicts(diagnose(runs, 12.5e9)) == before);
    }
    // Runs that name their benchmark need not even share a name.
    for (pt::Series& run : runs) {
      run.description.benchmark = "mine";
      run.name = names[static_cast<std::size_t>(pick(random, names.size()))];
    }
    REQUIRE(verdicts(diagnose(runs, 12.5e9)) == before);
  }
  for (const char* id : {"bandwidth-cliff", "bandwidth-dip", "size-inversion", "latency-jump",
                         "scaling-break", "scaling-fit", "pair-saturation", "below-expected"}) {
    CHECK_MESSAGE(contains(seen, id), id);
  }
}

TEST_CASE("the late rank is told from those that wait by their times, in either order") {
  // Of four ranks, rank 3 works 4 s longer, and the others wait for it.
  pt::Region work;
  work.ranks = 4;
  pt::Region wait = work;
  work.seconds = work.computing = {5, 6, 9};
  work.busiest_rank = wait.idlest_rank = 3;
  work.busiest_host = "late";
  wait.seconds = wait.computing = {1, 4, 5};
  pt::Report report;
  report.profile.emplace();
  report.profile->run.seconds = report.profile->run.computing = {10, 10, 10};
  for (const bool misnamed : {false, true}) {
    work.path = {misnamed ? "wait" : "work"};
    wait.path = {misnamed ? "work" : "wait"};
    for (const auto& regions : {std::vector{work, wait}, std::vector{wait, work}}) {
      report.regions = regions;
      const pt::Findings findings = pt::rules_detail::diagnose_imbalance(report);
      REQUIRE(findings.size() == 1);
      CHECK(findings[0].hosts == std::vector<std::string>{"late"});
    }
  }
}
