// A comparison tells a planted change from jitter, and admits what one launch cannot show.
#include "study/compare.hpp"

#include <cmath>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/comparison.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using pt::tools::parse;
using support::alarms;
using support::contains;

namespace {

// An OSU table with 2% jitter, slowed from a size on.
std::string latency(int seed, double factor = 1, int from = 0) {
  std::string table = "# OSU MPI Latency Test v5.6.2\n# Size          Latency (us)\n";
  for (int size = 1; size <= 1 << 22; size *= 2) {
    const double time = (2 + size / 1e4) * (1 + 0.02 * std::sin(seed * 7 + size));
    table += pt::text::format("%d %.2f\n", size, size >= from ? time * factor : time);
  }
  return table;
}

pt::Report make_three_launches(int seed, double factor = 1) {
  return parse(latency(seed + 1, factor) + latency(seed + 2, factor) + latency(seed + 3, factor));
}

// With only the fields that every profile has.
pt::Report profile(double fft, int ranks = 4, double rest = 6) {
  pt::Report report;
  report.regions = {{{"scf"}, 8, ranks, {rest + fft, rest + fft, rest + fft}},
                    {{"scf", "fft"}, 8, ranks, {fft, fft, fft}}};
  return report;
}

pt::tools::Differences compare(const pt::Report& a, const pt::Report& b) {
  return pt::tools::compare_results({"a", a}, {"b", b});
}

std::string ids(const pt::tools::Differences& found) {
  std::vector<std::string> all;
  all.reserve(found.report.findings.size());
  for (const pt::Finding& finding : found.report.findings) all.push_back(finding.id);
  return pt::text::join(all, " ");
}

}  // namespace

TEST_CASE("one rule says what has changed, by what was repeated") {
  using pt::Replication;
  using pt::Verdict;
  const auto verdict = [](double value, double width, Replication replication) {
    return pt::TimeRatio{value, value / width, value * width, replication}.verdict();
  };
  const std::pair<Replication, double> least_changes[] = {{Replication::paired_samples, 1.02},
                                                          {Replication::single_launches, 1.15},
                                                          {Replication::repeated_launches, 1.03}};
  for (const auto& [replication, least] : least_changes) {
    const Verdict otherwise =
        replication == Replication::single_launches ? Verdict::unclear : Verdict::same;
    CHECK(verdict(least + 0.005, 1.001, replication) == Verdict::first_faster);
    CHECK(verdict(1 / (least + 0.005), 1.001, replication) == Verdict::second_faster);
    CHECK(verdict(least - 0.005, 1.001, replication) == otherwise);
    CHECK(verdict(1.5, 2, replication) != Verdict::first_faster);
  }
  CHECK(verdict(1, 1.1, Replication::paired_samples) == Verdict::unclear);
}

TEST_CASE("one launch a side shows a large change, and says that it cannot show a small one") {
  const pt::Report base = parse(latency(1));
  const pt::Report large = parse(latency(3, 1.8, 65536));
  CHECK(ids(compare(base, parse(latency(2, 1.07)))) == "cannot-tell");
  CHECK(ids(compare(large, base)) == "faster");
  const pt::tools::Differences slower = compare(base, large);
  CHECK(alarms(slower.report.findings) == "slower");
  CHECK(contains(slower.report.findings.at(0).message, "at 7 of 23 points, from 64 KiB to 4 MiB"));

  pt::Report wide = base;
  for (pt::Point& point : wide.series.at(0).points) point.high = 3 * point.value;
  CHECK(ids(compare(wide, large)) == "cannot-tell");
}

TEST_CASE("three launches a side show the 7% that one could not") {
  CHECK(alarms(compare(make_three_launches(0), make_three_launches(20, 1.07)).report.findings) ==
        "slower");
  const pt::tools::Differences same = compare(make_three_launches(0), make_three_launches(10));
  CHECK(ids(same) == "no-change");
  const pt::Series& joined = same.report.series.at(0);
  CHECK(joined.description.operation == pt::Operation::ping_pong);
  CHECK(joined.points.at(0).samples.value_or(0) == 3);
  CHECK(joined.points.at(0).interval == pt::IntervalKind::range);
}

TEST_CASE("series are matched by their description, whatever they are called") {
  const auto series = [](const char* name, const char* benchmark, double seconds,
                         pt::BufferUse buffers = pt::BufferUse::reused) {
    pt::Series made{name, "bytes", "s", {{8, seconds, seconds, seconds}}};
    made.description.benchmark = benchmark;
    made.description.buffers = buffers;
    return made;
  };
  pt::Report a;
  pt::Report b;
  a.series = {series("x", "one", 1), series("y", "two", 5),
              series("y", "two", 20, pt::BufferUse::rotating)};
  b.series = {series("x", "two", 20, pt::BufferUse::rotating), series("x", "two", 5),
              series("y", "one", 1)};
  CHECK(ids(compare(a, b)) == "cannot-tell cannot-tell cannot-tell");

  const std::string imb = "# Benchmarking PingPong\n#bytes #repetitions t[usec]\n8 1000 9.00\n";
  const std::string other = "# Benchmarking Bcast\n#bytes #repetitions t[usec]\n8 1000 2.00\n";
  CHECK(ids(compare(parse(latency(1)), parse(imb + other))) == "slower not-compared");
}

TEST_CASE("a region is blamed for its own time") {
  const pt::Findings slower = compare(profile(2), profile(5)).report.findings;
  CHECK(alarms(slower) == "slower");
  CHECK(pt::text::starts_with(slower.at(0).message, "scf/fft "));
  CHECK(ids(compare(profile(2), profile(2.1))) == "cannot-tell whole-run");

  CHECK(alarms(compare(profile(4), profile(2, 8, 3)).report.findings) == "");
  const pt::Findings stuck = compare(profile(4, 8, 3), profile(4)).report.findings;
  CHECK(alarms(stuck) == "stopped-scaling");
  CHECK(pt::text::starts_with(stuck.at(0).message, "scf/fft "));
}

TEST_CASE("results with nothing in common are refused") {
  CHECK(contains(support::error_of([] { compare(parse(latency(1)), profile(2)); }), "in common"));
}
