// The call tree, the merge and the rules, on a clock that the test sets.

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pintick/base/random.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/region/output.hpp"
#include "pintick/region/snapshot.hpp"
#include "pintick/region/to_report.hpp"
#include "pintick/report/csv.hpp"
#include "pintick/report/output.hpp"
#include "pintick/rules/profile/host_memory.hpp"
#include "support/support.hpp"

using namespace pintick;
using namespace pintick::base_detail;
using namespace pintick::records_detail;
using namespace pintick::region_detail;
using namespace pintick::rules_detail;
using support::alarms;
using support::contains;

namespace {

// One thread of one rank. A tick is a millisecond.
struct ScriptedThread {
  static constexpr std::int64_t origin = 10000;
  std::unique_ptr<CallTree> tree = std::make_unique<CallTree>(4, origin);
  std::int64_t time = origin;

  std::int64_t now() const { return time; }
  ScriptedThread& begin(const std::string& name) {
    tree->begin(TerminatedName{name.c_str()}, false, *this);
    return *this;
  }
  ScriptedThread& end(const std::string& name) {
    tree->end(TerminatedName{name.c_str()}, time);
    return *this;
  }
  ScriptedThread& advance(std::int64_t ticks) {
    time += ticks;
    return *this;
  }
  ScriptedThread& call(const std::string& name, std::int64_t ticks) {
    return begin(name).advance(ticks).end(name);
  }

  Tally tally(int rank) const {
    Snapshot snapshot(time, 1e-3, rank, ReportTrigger::exit);
    snapshot.add(*tree, true);
    return std::move(snapshot).finish(origin, 0);
  }
  Report report() const { return to_report(tally(0), {{0, "here"}}); }
};

template <class ScriptFunction>
Report make_job_report(int ranks, ScriptFunction&& run_script) {
  TallyBuilder merged;
  std::vector<RankProfile> hosts;
  for (int rank = 0; rank < ranks; ++rank) {
    ScriptedThread script;
    run_script(script, rank);
    merged.merge(script.tally(rank));
    hosts.push_back({rank,
                     "a-host-with-a-long-name-" + std::to_string(rank / 2),
                     1,
                     1e9,
                     {{"available_bytes", 1e9}}});
  }
  return to_report(merged.tally, hosts);
}

// Long enough for the timelines to have samples in it.
constexpr std::int64_t slice = 100000;

// One rank. Every thread has the region "step" open for `slices`, and plays each slice in turn.
template <class ScriptFunction>
Tally make_team_tally(int threads, int slices, ScriptFunction&& run_script, int rank = 0) {
  std::vector<ScriptedThread> scripts(static_cast<std::size_t>(threads));
  Snapshot snapshot(ScriptedThread::origin + slices * slice, 1.0 / slice, rank,
                    ReportTrigger::exit);
  int thread = 0;
  for (ScriptedThread& script : scripts) {
    script.begin("step");
    for (int index = 0; index < slices; ++index) {
      const char* name = run_script(thread, index);
      name ? script.call(name, slice) : script.advance(slice);
    }
    snapshot.add(*script.end("step").tree, thread++ == 0);
  }
  return std::move(snapshot).finish(ScriptedThread::origin, 0);
}

// A slice is a second.
template <class ScriptFunction>
Report make_team_report(int threads, int slices, ScriptFunction&& run_script) {
  Tally tally = make_team_tally(threads, slices, run_script);
  for (TallyEntry& entry : tally.entries)
    entry.flops = entry.name == "a" ? entry.thread_seconds : 0;
  return to_report(tally, {{0, "here"}});
}

Region find_region(const Report& report, const std::string& path) {
  for (const Region& region : report.regions) {
    if (text::join(region.path, "/") == path) return region;
  }
  FAIL("no region " << path << " in\n" << to_text(report));
  return {};
}

auto ms(double value) { return doctest::Approx(value / 1000); }

}  // namespace

TEST_CASE("a region keeps calls, inclusive and exclusive time, and its extreme calls") {
  ScriptedThread script;
  script.begin("scf").advance(1).call("fft", 2).call("fft", 5).end("scf").call("fft", 7);
  const Report report = script.report();
  CHECK(find_region(report, "scf").seconds.max == ms(8));
  CHECK(find_region(report, "scf").exclusive.max == ms(1));
  CHECK(find_region(report, "scf/fft").calls == 2);
  CHECK(find_region(report, "scf/fft").shortest_call == ms(2));
  CHECK(find_region(report, "scf/fft").longest_call == ms(5));
  CHECK(find_region(report, "fft").seconds.max == ms(7));
  CHECK(report.findings.empty());
}

TEST_CASE("crossed regions are both named, once, and the rest is kept") {
  ScriptedThread script;
  script.begin("outer");
  for (int i = 0; i < 3; ++i) script.begin("A").begin("B").advance(1).end("A").end("B");
  const Report report = script.call("after", 4).end("outer").report();
  REQUIRE(report.findings.size() == 1);
  CHECK(report.findings[0].id == "region-mismatch");
  CHECK(contains(report.findings[0].message, "'A' was ended while 'B'"));
  CHECK(contains(report.findings[0].message, "3 times"));
  CHECK(find_region(report, "outer/A/B").seconds.max == ms(3));
  CHECK(find_region(report, "outer/after").seconds.max == ms(4));
}

TEST_CASE("an end without a begin closes nothing") {
  const Report report = ScriptedThread{}.begin("A").end("B").end("B").advance(2).end("A").report();
  REQUIRE(report.findings.size() == 1);
  CHECK(contains(report.findings[0].message, "'B' was ended inside 'A'"));
  CHECK(find_region(report, "A").seconds.max == ms(2));
}

TEST_CASE("a region left open is timed up to the report") {
  const Report report = ScriptedThread{}.begin("A").advance(6).report();
  CHECK(alarms(report.findings) == "region-left-open");
  CHECK(find_region(report, "A").seconds.max == ms(6));
}

TEST_CASE("recursion counts the outer interval once, at any depth") {
  ScriptedThread script;
  for (int i = 0; i < 1000; ++i) script.begin("even").advance(1).begin("odd").advance(1);
  for (int i = 0; i < 1000; ++i) script.end("odd").end("even");
  const Report report = script.report();
  CHECK(report.regions.size() == 2);
  CHECK(find_region(report, "even").calls == 1000);
  CHECK(find_region(report, "even").seconds.max == ms(2000));
  CHECK(report.findings.empty());
}

TEST_CASE("a region entered again from inside another keeps its own time and work") {
  ScriptedThread script;
  script.begin("A").advance(1).begin("B").advance(2).begin("A").advance(40).call("C", 8).advance(
      60);
  script.tree->working()->flops.add(5);
  const Report report = script.end("A").advance(4).end("B").end("A").report();
  CHECK(find_region(report, "A").exclusive.max == ms(101));
  CHECK(find_region(report, "A").flops == 5);
  CHECK(find_region(report, "A/B").seconds.max == ms(114));
  CHECK(find_region(report, "A/B").exclusive.max == ms(6));
  CHECK(report.findings.empty());
}

TEST_CASE("a recursion that is abandoned ends with the region around it") {
  ScriptedThread script;
  script.begin("A").begin("B").begin("A").begin("C").begin("B").advance(3);
  SUBCASE("the inner call") { script.end("A").end("B"); }
  SUBCASE("the region that it is in") { script.end("C").end("A").end("B"); }
  const Report report = script.advance(1).end("A").call("after", 2).report();
  CHECK(contains(alarms(report.findings), "region-mismatch"));
  CHECK(find_region(report, "A").seconds.max == ms(4));
  CHECK(find_region(report, "A/B").exclusive.max == ms(3));
  CHECK(find_region(report, "after").seconds.max == ms(2));
}

TEST_CASE("a recursion past the limit is reported, and unwinds") {
  ScriptedThread script;
  const std::size_t depth = max_reentries / 2 + 5;
  for (std::size_t i = 0; i < depth; ++i) script.begin("A").begin("B");
  for (std::size_t i = 0; i < depth; ++i) script.end("B").end("A");
  const Report report = script.call("after", 1).report();
  CHECK(alarms(report.findings) == "region-limit region-limit");  // A in B, and B in itself.
  CHECK(find_region(report, "after").calls == 1);
}

TEST_CASE("threads that take turns have their times added") {
  // The longer run doubles the spacing of the samples several times.
  for (const int slices : {20, 5000}) {
    const Report report = make_team_report(
        10, slices, [](int thread, int index) { return index % 10 == thread ? "a" : nullptr; });
    CHECK(find_region(report, "step/a").seconds.max == doctest::Approx(slices));
    CHECK(find_region(report, "step").exclusive.max == doctest::Approx(0));
    REQUIRE(report.findings.size() == 1);
    CHECK(report.findings[0].id == "region-serialised");
    CHECK(contains(to_text(report), " 1.00 FLOP/s"));
  }
}

TEST_CASE("a single on any thread is added up, beside parallel work and a timed barrier") {
  const Report report = make_team_report(4, 80, [](int thread, int index) {
    return index % 2 == 0 ? "work" : index / 2 % 4 == thread ? "a" : "barrier";
  });
  CHECK(find_region(report, "step/a").seconds.max == doctest::Approx(40));
  CHECK(find_region(report, "step/work").seconds.max == doctest::Approx(40));
  CHECK_FALSE(find_region(report, "step/work").serialised);
}

TEST_CASE("turns are added up even if one thread had most of them") {
  const Report report = make_team_report(
      2, 20, [](int thread, int index) { return (index < 17) == (thread == 0) ? "a" : nullptr; });
  CHECK(find_region(report, "step/a").seconds.max == doctest::Approx(20));
}

TEST_CASE("a parallel team keeps its slowest thread's time, without a finding") {
  const auto expect = [](double seconds, const auto& run_script) {
    const Report report = make_team_report(4, 40, run_script);
    CHECK(find_region(report, "step/a").seconds.max == doctest::Approx(seconds));
    CHECK_FALSE(find_region(report, "step/a").seconds_at_most.has_value());
    CHECK(report.findings.empty());
  };
  expect(10, [](int, int index) { return index < 10 ? "a" : nullptr; });
  expect(40, [](int thread, int index) { return thread == 0 || index < 4 ? "a" : nullptr; });
}

TEST_CASE(
    "turns beside another region give a range, since that region may be the wait for a lock") {
  const Report report = make_team_report(
      4, 40, [](int thread, int index) { return index % 4 == thread ? "a" : "b"; });
  CHECK(find_region(report, "step/a").seconds.max == doctest::Approx(10));
  CHECK(get_max_elapsed_seconds(find_region(report, "step/a")).max == doctest::Approx(40));
  CHECK(alarms(report.findings).empty());
}

TEST_CASE("sections that run at once are taken from their parent's own time only once") {
  for (const bool at_once : {true, false}) {
    const Report report = make_team_report(2, 30, [&](int thread, int index) -> const char* {
      if (index / 10 != (at_once ? 0 : thread)) return nullptr;
      return thread == 0 ? "a" : "b";
    });
    CHECK(find_region(report, "step").exclusive.max ==
          doctest::Approx(at_once ? 20 : 10).epsilon(0.01));
  }
}

TEST_CASE("threads with untimed work between their calls are not reported as serialised") {
  for (const std::uint64_t one_in : {3U, 30U, 300U}) {
    Random random(one_in);
    const Report report = make_team_report(
        4, 3000, [&](int, int) { return random.below(one_in) == 0 ? "a" : nullptr; });
    CHECK(find_region(report, "step/a").seconds.max <
          find_region(report, "step/a").thread_seconds / 2);
    CHECK(alarms(report.findings).empty());
  }
}

TEST_CASE("two threads at a time out of ten give a range, and no single rate") {
  const Report report = make_team_report(
      10, 50, [](int thread, int index) { return index % 5 == thread / 2 ? "a" : nullptr; });
  CHECK(find_region(report, "step/a").seconds.max == doctest::Approx(10));
  CHECK(get_max_elapsed_seconds(find_region(report, "step/a")).max == doctest::Approx(50));
  for (const char* part : {">10.0 s", "~40.0 s", "2.00 FLOP/s to 10.0 FLOP/s"}) {
    CHECK(contains(to_text(report), part));
  }
  CHECK(contains(to_csv(report), "region-time-uncertain"));
}

TEST_CASE("ranks that differ only in which threads did the work are not imbalanced") {
  for (const int at_once : {1, 2}) {
    for (const int late_slices : {50, 100}) {
      TallyBuilder merged;
      merged.merge(make_team_tally(10, 100, [&](int thread, int index) {
        return index < 50 && index % (10 / at_once) == thread / at_once ? "a" : nullptr;
      }));
      const auto same_threads = [&](int thread, int index) {
        return index < late_slices && thread < at_once ? "a" : nullptr;
      };
      merged.merge(make_team_tally(10, 100, same_threads, 1));
      const Report report = to_report(merged.tally, {{0, "here"}, {0, "here"}});
      CHECK(alarms(report.findings) == (late_slices > 50 ? "imbalance" : ""));
    }
  }
}

TEST_CASE("a move to a CPU whose counter is 1.6 s behind is reported") {
  const Report report = ScriptedThread{}.call("step", 3).call("step", -1600).advance(1600).report();
  REQUIRE(alarms(report.findings) == "clock-backwards");
  CHECK(contains(report.findings[0].message, "'step' ended up to 1.60 s before"));
  CHECK(find_region(report, "step").seconds.max == ms(3));
}

TEST_CASE("a runaway depth is cut off, and the tree recovers") {
  ScriptedThread script;
  script.begin("outer");
  for (int i = 0; i < 1000; ++i) script.begin(std::to_string(i));
  SUBCASE("when every region is ended") {
    for (int i = 1000; i-- > 0;) script.end(std::to_string(i));
    CHECK(alarms(script.end("outer").report().findings) == "region-limit");
  }
  SUBCASE("when none is") { script.end("outer"); }
  const Report report = script.call("after", 1).report();
  CHECK(report.regions.size() == max_region_depth + 1);
  CHECK(find_region(report, "after").calls == 1);
  CHECK(report.findings.size() < 12);
}

TEST_CASE("seeded random programs agree with a reference model") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    ScriptedThread script;
    std::vector<std::string> open;  // As begun, with recursions.
    std::vector<std::string> path;
    std::map<std::vector<std::string>, std::int64_t> ticks;
    std::map<std::vector<std::string>, std::int64_t> own_ticks;
    for (int step = 0; step < 400 || !open.empty(); ++step) {
      if (step < 400 && (open.empty() || random.below(2) == 0)) {
        open.emplace_back(1, static_cast<char>('a' + random.below(5)));
        if (std::count(open.begin(), open.end(), open.back()) == 1) path.push_back(open.back());
        script.begin(open.back());
      } else {
        script.end(open.back());
        if (std::count(open.begin(), open.end(), open.back()) == 1) path.pop_back();
        open.pop_back();
      }
      script.advance(1);
      for (auto prefix = path; !prefix.empty(); prefix.pop_back()) ++ticks[prefix];
      if (open.empty()) continue;
      ++own_ticks[{path.begin(), std::find(path.begin(), path.end(), open.back()) + 1}];
    }
    const Report report = script.report();
    CHECK(report.findings.empty());
    REQUIRE(report.regions.size() == ticks.size());
    for (const Region& region : report.regions) {
      CHECK(region.seconds.max == ms(static_cast<double>(ticks[region.path])));
      CHECK(region.exclusive.max == ms(static_cast<double>(own_ticks[region.path])));
    }
  }
}

TEST_CASE("the trace keeps the latest calls") {
  ScriptedThread script;
  for (int i = 1; i <= 10; ++i) script.call("step", i);
  const auto events = script.tree->events().read();
  REQUIRE(events.size() == 4);
  CHECK(events.front().end - events.front().start == 7);
  CHECK(script.tree->events().total() == 10);
}

TEST_CASE("imbalance names the late rank and not those that wait for it") {
  for (const int ranks : {2, 16}) {
    for (const std::string wait : {"MPI_Barrier", "barrier", "sum"}) {
      const auto step = [&](int extra) {
        return make_job_report(ranks, [&](ScriptedThread& script, int rank) {
          const int late = rank == 1 ? extra : 0;
          script.begin("scf").call("fft", 100 + late).call(wait, 1 + extra - late).end("scf");
        });
      };
      CHECK(step(4).findings.empty());
      const Report report = step(100);
      REQUIRE(report.findings.size() == 1);
      CHECK(alarms(report.findings) == "imbalance");
      CHECK(contains(report.findings[0].message, "'scf/fft', rank 1 "));
      CHECK(find_region(report, "scf/fft").lost_seconds == ms(100 - 100.0 / ranks));
    }
  }
}

TEST_CASE("work that only one rank does is distinguished from a wait that comes before it") {
  const auto diagnose = [](int ranks, const std::string& wait) {
    const Report report = make_job_report(ranks, [&](ScriptedThread& script, int rank) {
      script.call(wait, rank == 1 ? 3 : 400).call("output", rank == 1 ? 400 : 1);
    });
    REQUIRE(report.findings.size() == 1);
    return report.findings[0];
  };
  for (const int ranks : {2, 4}) {
    CHECK(contains(diagnose(ranks, "barrier wait").message, "'output', rank 1 "));
    CHECK(!contains(diagnose(ranks, "barrier wait").cause, "reverse"));
    CHECK(contains(diagnose(ranks, "sum").cause, "would also fit the reverse"));
  }
  CHECK(contains(diagnose(4, "sum").message, "'output', rank 1 "));
}

TEST_CASE("with only MPI calls timed, the rank that computes longest is named") {
  const Report report = make_job_report(4, [](ScriptedThread& script, int rank) {
    script.advance(rank == 2 ? 300 : 100).call("MPI_Allreduce", rank == 2 ? 1 : 201);
  });
  REQUIRE(alarms(report.findings) == "imbalance");
  CHECK(contains(report.findings[0].message, "Outside MPI calls, rank 2 "));
}

TEST_CASE("swapping needs more than the faults of loading a program") {
  CHECK(diagnose_host_swapping({{"n1", 8, 60e9, 1e9, 2000}}, 10).empty());
  CHECK(alarms(diagnose_host_swapping({{"n1", 8, 6e9, 50e9, 16000}}, 10)).empty());
  CHECK(alarms(diagnose_host_swapping({{"n1", 8, 60e9, 1e9, 16000}}, 10)) == "swapping");
}

TEST_CASE("text fits 100 columns whatever the names") {
  const Report report = make_job_report(24, [](ScriptedThread& script, int rank) {
    for (int i = 0; i < 30; ++i)
      script.begin(std::string(200, 'x') + "\xC3\xA9\n" + std::to_string(i));
    script.tree->current()->bytes.add(1e6);
    script.advance(100000000);
    for (int i = 30; i-- > 0;) script.end(std::string(200, 'x') + "\xC3\xA9\n" + std::to_string(i));
    if (rank == 11) script.call("only here", 1);
  });
  for (const std::string& line : text::split(to_text(report), '\n'))
    CHECK(text::width(line) <= 100);
  CHECK(contains(to_text(report), "only here (1 of 24 ranks)"));
  CHECK(find_region(report, "only here").slowest_rank == 11);
}

TEST_CASE("a rank's suffix goes before the extension") {
  CHECK(insert_suffix("run.1/out.json", ".rank3") == "run.1/out.rank3.json");
  CHECK(insert_suffix("run.1/out", ".rank3") == "run.1/out.rank3");
}
