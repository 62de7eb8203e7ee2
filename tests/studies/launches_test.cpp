// Profiles are joined without loss, and compared with whole launches as the samples.
#include <cmath>

#include "studies.hpp"
#include "tune/noise.hpp"

using namespace studies;

namespace {

struct Run {
  double solve = 6;
  double mpi = 1;
  double outside = 3;
  int ranks = 2;
  int threads = 1;
  int hosts = 1;
};

pt::Region even(std::vector<std::string> path, double seconds, int ranks) {
  return {std::move(path), 10, ranks, {seconds, seconds, seconds}};
}

pt::Report profile(const Run& run, double factor = 1) {
  pt::Report report;
  report.launch = {"./app", "2026-01-02T03:04:05Z", "", "", run.ranks, run.threads};
  report.regions = {even({"solve"}, factor * run.solve, run.ranks),
                    even({"MPI_Alltoall"}, factor * run.mpi, run.ranks)};
  report.profile = {even({}, factor * (run.solve + run.mpi + run.outside), run.ranks)};
  for (int i = 0; i < run.hosts; ++i) report.hosts.push_back({"node" + std::to_string(i)});
  return report;
}

pt::Report launches(const std::vector<pt::Report>& each) {
  std::vector<pt::tools::Input> inputs;
  inputs.reserve(each.size());
  for (const pt::Report& report : each) inputs.push_back({std::to_string(inputs.size()), report});
  return pt::tools::diagnose(inputs);
}

pt::Report launches(const Run& run, const std::vector<double>& factors) {
  std::vector<pt::Report> each;
  each.reserve(factors.size());
  for (const double factor : factors) each.push_back(profile(run, factor));
  return launches(each);
}

pt::Report compared(const pt::Report& a, const pt::Report& b) {
  return pt::tools::compare_results({"a", a}, {"b", b}).report;
}

pt::Report started(const std::string& command, double factor, int ranks = 2,
                   const pt::Tags& tags = {}) {
  pt::Report report = profile({6, 1, 3, ranks}, factor);
  report.launch = {command, "2026-01-02T03:04:05Z", "", "", ranks, 1, tags};
  return report;
}

// As a rank saves it at an abort.
pt::tools::Input make_rank_file(const std::string& stem, int rank, double solve) {
  pt::Report report = profile({solve, 1, 0, 1});
  report.launch = {"./app", "2026-01-02T03:04:05Z", "", "", 3};
  report.about.rank = rank;
  for (pt::Region& region : report.regions) region.slowest_rank = rank;
  if (rank == 2) report.regions.insert(report.regions.begin() + 1, even({"solve", "dump"}, 1, 1));
  return {stem + ".rank" + std::to_string(rank) + ".json", report};
}

}  // namespace

TEST_CASE("with five launches a side and 5% noise, the gate fails a 20% slowdown and only that") {
  constexpr int trials = 400;
  Noise noise(1);
  const auto five = [&](double factor) {
    std::vector<double> factors(5);
    for (double& each : factors) each = factor * noise.factor(0.05);
    return launches(Run(), factors);
  };
  int caught = 0;
  int passed = 0;
  for (int i = 0; i < trials; ++i) {
    const pt::Report before = five(1);
    caught += alarms(compared(before, five(1.2)).findings).empty() ? 0 : 1;
    passed += alarms(compared(before, five(1)).findings).empty() ? 1 : 0;
  }
  MESSAGE("of ", trials, ", the gate failed ", caught, " slowdowns and passed ", passed,
          " unchanged");
  CHECK(caught >= 0.95 * trials);
  CHECK(passed >= 0.95 * trials);
}

TEST_CASE("one stray or disturbed launch neither trips the gate nor hides a slowdown") {
  const pt::Report before = launches(Run(), {1, 1.01, 0.99, 1.02, 0.98});
  std::vector<pt::Report> after = {profile({}, 4), profile({}, 1), profile({}, 1.01),
                                   profile({}, 0.99)};
  after[0].findings = {{"disturbed", pt::Severity::warning, "Seen.", ""}};
  CHECK(alarms(compared(before, launches(after)).findings) == "");
  CHECK(contains(found(launches(after), "disturbed").message, "1 of 4 launches"));
  CHECK(alarms(compared(launches(after), launches(Run(), {1.2, 1.21, 1.19})).findings) != "");
  CHECK(alarms(compared(launches(Run(), {1, 1.4, 0.7}), launches(Run(), {2, 3, 6})).findings) !=
        "");
  CHECK(found(compared(before, launches(Run(), {0.7, 1, 1.4})), "cannot-tell").id != "");
}

TEST_CASE("time outside regions and MPI has its row, and time that only moves is no warning") {
  const pt::Report doubled = compared(profile({0, 1, 5}), profile({0, 1, 10}));
  CHECK(alarms(doubled.findings) == "slower");
  CHECK(contains(words(doubled), "outside regions and MPI went from 5.00 s to 10.0 s"));
  const std::vector<double> steady = {1, 1.01, 0.99};
  CHECK(alarms(compared(launches({6, 1, 3}, steady), launches({9, 1, 0}, steady)).findings) == "");
}

TEST_CASE("cores are counted, not ranks") {
  const pt::Report hybrid = profile({6, 0, 3, 1, 2});
  const pt::Report same = compared(hybrid, profile({5, 1, 3, 2, 1}));
  CHECK(alarms(same.findings) == "");
  CHECK(!contains(words(same), "efficiency"));
  CHECK(contains(words(compared(hybrid, profile({12, 0, 6, 1, 1}))),
                 "speed-up 2.00, efficiency 100%"));

  pt::Report siblings = hybrid;
  siblings.layouts = {{{"node0"}, {{0, 0}, {1, 0}}}};
  siblings.placement = {{0, 0, "node0", pt::CpuSet{0}}, {0, 1, "node0", pt::CpuSet{1}}};
  CHECK(!contains(words(compared(profile({6, 0, 3, 1, 1}), siblings)), "efficiency"));
}

TEST_CASE("a call that took microseconds gets no ratio, and one host no adapter") {
  const pt::Report one_host = compared(profile({6, 7e-6}), profile({6, 9}));
  CHECK(found(one_host, "slower").message == "MPI_Alltoall went from 7.00 us to 9.00 s.");
  CHECK(std::isnan(one_host.series.at(0).points.at(1).metrics.get("speedup")));
  CHECK(!contains(words(one_host), "adapter"));
  CHECK(contains(words(compared(profile({6, 1, 3, 2, 1, 2}), profile({6, 9, 3, 2, 1, 2}))),
                 "adapter"));

  pt::Report crowded = profile({6, 9});
  crowded.profile = {even({}, 18, 2), 0, 0, {{0, "node0", 18, 0, {{"run_queue_seconds", 8}}}}};
  CHECK(contains(found(compared(profile({}), crowded), "slower").cause, "off their CPUs"));
}

TEST_CASE("joining keeps each launch whole, in one step or in several") {
  const std::vector<pt::tools::Input> files = {
      {"a", profile({}, 3)}, {"b", profile({}, 1)}, {"c", profile({}, 2)}};
  const pt::Report all = joined(files);
  REQUIRE(all.launches.size() == 3);
  for (std::size_t i = 0; i < 3; ++i) {
    pt::Report kept = all.launches[i];
    CHECK(kept.about.get("file") == files[i].name);
    kept.about = {};
    CHECK(pt::to_json(kept) == pt::to_json(files[i].report));
  }
  CHECK(find_region(all, "solve").seconds.mean == 12);
  CHECK(pt::to_json(joined({{"ab", joined({files[0], files[1]})}, files[2]})) == pt::to_json(all));
  CHECK(pt::to_json(joined({{"all", all}})) == pt::to_json(all));
  CHECK(joined({{"all", all}, files[0]}).series.at(0).points.size() == 3);

  pt::Report damaged = all;
  damaged.launches[1].regions[0].path.clear();
  CHECK(contains(support::error_of([&] { compared(all, damaged); }), "launch 2 has an empty path"));
}

TEST_CASE("the files of one job's ranks make one launch") {
  const pt::Report all =
      joined({make_rank_file("x", 1, 5), make_rank_file("x", 0, 1), make_rank_file("x", 2, 3)});
  const pt::Region solve = find_region(all, "solve");
  CHECK((solve.seconds.min == 1 && solve.seconds.mean == 3 && solve.seconds.max == 5));
  CHECK((solve.ranks == 3 && solve.calls == 30 && solve.slowest_rank == 1));
  CHECK((all.regions.at(1).path.back() == "dump" && all.regions[1].ranks == 1));
  CHECK(all.findings.empty());

  const pt::Report two_jobs =
      joined({make_rank_file("x", 0, 1), make_rank_file("y", 2, 3), make_rank_file("x", 2, 3)});
  CHECK(two_jobs.series.at(0).points.size() == 2);
  CHECK(contains(words(two_jobs), "2 of 3 ranks. There is none of rank 1."));
  CHECK(alarms(compared(all, two_jobs).findings) == "incomplete-run");

  pt::tools::Input stale = make_rank_file("x", 1, 5);
  stale.report.launch = {"./app", "2026-01-01T03:04:05Z", "", "", 3};
  CHECK(joined({make_rank_file("x", 0, 1), stale}).series.at(0).points.size() == 2);
}

TEST_CASE("profiles at several sizes name the region that stops scaling") {
  const auto study = [](double growth) {
    std::vector<pt::Report> sizes;
    for (const int ranks : {16, 1, 2, 4, 8})
      sizes.push_back(profile({64.0 / ranks, growth * ranks, 0, ranks}));
    return launches(sizes);
  };
  CHECK(alarms(study(0.01).findings) == "");
  CHECK(found(study(0.01), "scaling").at == 16);
  const pt::Report stuck = study(1);
  CHECK(found(stuck, "scaling").at == 8);
  CHECK(found(stuck, "stopped-scaling").at == 16);
  CHECK(
      contains(words(stuck), "From 8 ranks to 16 ranks, MPI_Alltoall went from 8.00 s to 16.0 s"));
  CHECK(!contains(words(stuck), "solve went"));
  CHECK(contains(words(compared(study(0.01), stuck)), "On 16 ranks: MPI_Alltoall went"));
}

TEST_CASE("a launch that was cut off is never a quick one, even with the files of all its ranks") {
  std::vector<pt::tools::Input> ranks = {make_rank_file("x", 0, 1), make_rank_file("x", 1, 1),
                                         make_rank_file("x", 2, 1)};
  const pt::Report before =
      joined({make_rank_file("w", 0, 6), make_rank_file("w", 1, 6), make_rank_file("w", 2, 6)});
  CHECK(alarms(compared(before, joined(ranks)).findings) == "");
  ranks[1].report.about.set("unfinished", "yes");
  const pt::Report cut = joined(ranks);
  CHECK(found(cut, "incomplete-run").id != "");
  CHECK(alarms(compared(before, cut).findings) == "incomplete-run");
  CHECK(found(compared(before, cut), "faster").id == "");
  CHECK(alarms(compared(cut, cut).findings) == "incomplete-run");
  CHECK(found(joined({{"one", profile({6, 1, 3, 1})}, {"cut", cut}}), "scaling").id == "");

  pt::Report other = started("./mesher", 1);
  CHECK(alarms(compared(profile({}), launches({profile({}), other})).findings) == "");
  other.about.set("unfinished", "yes");
  CHECK(alarms(compared(profile({}), launches({profile({}), other})).findings) == "incomplete-run");
}

TEST_CASE("the gate sets each command against its own kind") {
  const auto side = [](const std::string& command, double factor, const std::string& other) {
    std::vector<pt::Report> each;
    for (const double noise : {1.0, 1.01, 0.99}) {
      const std::string run = std::to_string(each.size());
      each.push_back(
          started(command + " --seed=" + run + " -o out" + run, factor * noise, 2, {{"run", run}}));
      each.push_back(started(other, noise / 4));
    }
    return launches(each);
  };
  for (const std::string other : {"./mesher 50", "./solver 50"}) {
    CAPTURE(other);
    const pt::Report before = side("./solver 200", 1, other);
    CHECK(alarms(compared(before, side("./solver 200", 1, other)).findings) == "");
    CHECK(contains(words(compared(before, side("./solver 200", 1.2, other))),
                   "On 2 ranks, solver 200: solve went"));
    CHECK(
        contains(alarms(compared(before, side("new/solver 300", 1.2, other)).findings), "slower"));
  }
}

TEST_CASE("other arguments are another problem, unless they divide the work or a tag says not") {
  const pt::Report apart = launches({started("./app 200", 1, 1), started("./app 600", 3)});
  CHECK(alarms(apart.findings) == "");
  CHECK(found(apart, "scaling").id == "");
  CHECK(found(apart, "not-compared").id != "");
  CHECK(joined({{"again", apart}, {"more", started("./app 600", 3)}}).findings.size() == 1);
  CHECK(found(launches({started("./app 200 -nk 1", 1, 1), started("./app 200 -nk 2", 0.5)}),
              "scaling")
            .at == 2);
  const pt::Tags same = {{"problem", "cube"}};
  CHECK(
      found(launches({started("./app 1", 1, 1, same), started("./app 2", 0.5, 2, same)}), "scaling")
          .at == 2);
}

TEST_CASE("settings that vary are compared one by one, and one that a side keeps is the change") {
  const auto side = [](const std::string& version, double factor) {
    return launches({started("./app", factor, 2, {{"version", version}, {"build", "avx"}}),
                     started("./app", 4, 2, {{"version", version}, {"build", "sse"}})});
  };
  CHECK(alarms(compared(side("1", 1), side("2", 1)).findings) == "");
  CHECK(contains(words(compared(side("1", 1), side("2", 2))),
                 "On 2 ranks with build=avx: solve went"));
}
