// What the rules make of whole tables, as `pintick report` reads them.
#include <cmath>
#include <functional>

#include "pintick/base/random.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/text.hpp"
#include "study/diagnose.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using support::alarms;
using support::contains;
using support::find;

namespace shapes {

using Slowdown = std::function<double(double bytes)>;

Slowdown between(double from, double to, double factor) {
  return [=](double x) { return x >= from && x <= to ? factor : 1.0; };
}
const Slowdown none = between(0, 0, 1);

// A row for each size of a link of 10 GB/s. `row` gets the size and its microseconds.
template <class Row>
std::string rows(double latency, const Slowdown& slowdown, Row row) {
  std::string out;
  for (int power = 0; power <= 22; ++power) {
    const double x = std::exp2(power);
    out += row(x, (latency + x / 1e4) * slowdown(x));
  }
  return out;
}

std::string osu_bw(const Slowdown& slowdown, double gap = 0.3, const std::string& kind = "MPI") {
  return "# OSU " + kind + " Bandwidth Test v7.4\n# Size      Bandwidth (MB/s)\n" +
         rows(gap, slowdown,
              [](double x, double t) { return pt::text::format("%.0f %.2f\n", x, x / t); });
}

std::string osu_latency(const Slowdown& slowdown, double latency = 2) {
  return "# OSU MPI Latency Test v7.4\n# Size      Latency (us)\n" +
         rows(latency, slowdown,
              [](double x, double t) { return pt::text::format("%.0f %.2f\n", x, t); });
}

// `late` is how much longer the slowest rank takes.
std::string imb(const std::string& name, int ranks, const Slowdown& slowdown,
                const Slowdown& late = none) {
  const bool rates = name == "Sendrecv";
  return "# Benchmarking " + name + "\n# #processes = " + std::to_string(ranks) +
         "\n#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]" +
         (rates ? " Mbytes/sec\n" : "\n") + rows(2, slowdown, [&](double x, double t) {
           return pt::text::format("%.0f 100 %.2f %.2f %.2f", x, t, t * late(x), t) +
                  (rates ? pt::text::format(" %.2f\n", 2 * x / t / late(x)) : "\n");
         });
}

std::string nccl(const Slowdown& slowdown) {
  return "# Collective test starting: all_reduce_perf\n" +
         rows(20, slowdown, [](double x, double t) {
           const std::string half =
               pt::text::format("  %.2f  %.2f  %.2f  0", t, x / t / 1e3, x / t / 1e3);
           return pt::text::format("%.0f  1  float  sum  -1", x) + half + half + '\n';
         });
}

pt::Report reported(const std::string& input, double expected = 0) {
  return pt::tools::diagnose({{"a", pt::tools::parse(input)}}, {expected});
}

// Without the notes that every table gets.
pt::Findings said(const std::string& input, double expected = 0) {
  pt::Findings found;
  for (const pt::Finding& finding : reported(input, expected).findings) {
    if (finding.id != "level" && finding.id != "assumed-unit") found.push_back(finding);
  }
  return found;
}

// "warning bandwidth-cliff@1024, ..."
std::string verdict(const std::string& input) {
  std::vector<std::string> parts;
  for (const pt::Finding& f : said(input))
    parts.push_back(name(f.severity) + (' ' + f.id) + (f.at ? '@' + pt::text::exact(*f.at) : ""));
  return pt::text::join(parts, ", ");
}

TEST_CASE("a knee is the network's between two ranks, and the host's among many") {
  const Slowdown knee = between(1 << 20, 1e9, 4);
  CHECK(verdict(imb("Sendrecv", 2, none)) == "");
  CHECK(verdict(imb("Sendrecv", 2, knee)) == "warning bandwidth-cliff@1048576");
  CHECK(verdict(imb("Sendrecv", 128, knee)) == "note bandwidth-cliff@1048576");
  CHECK(verdict(imb("Sendrecv", 128, between(1 << 20, 1e9, 12))) ==
        "warning bandwidth-cliff@1048576");
  const std::string uniband =
      "# Benchmarking Uniband\n# #processes = 2\n#bytes #repetitions Mbytes/sec Msg/sec\n" +
      rows(0.3, knee, [](double x, double t) {
        return pt::text::format("%.0f 10 %.2f %.0f\n", x, x / t, 1e6 / t);
      });
  CHECK(verdict(uniband) == "note bandwidth-cliff@1048576");
  CHECK(contains(said(uniband).at(0).advice, "--path"));
  CHECK(alarms(said("$ mpirun -np 2 -H a,b IMB-MPI1\n" + uniband)) == "bandwidth-cliff");
  CHECK(alarms(said("$ mpirun -np 2 -H a,a IMB-MPI1\n" + uniband)) == "");
  CHECK(alarms(said("$ mpirun -np 8 -ppn 1 IMB-MPI1\n" + imb("Sendrecv", 8, knee))) ==
        "bandwidth-cliff");
  CHECK(alarms(said("$ mpirun -np 8 -ppn 4 IMB-MPI1\n" + imb("Sendrecv", 8, knee))) == "");
}

TEST_CASE("within a node, the end of eager sending is a note even if the rate stays down") {
  const auto falling_by = [](double factor) {
    return said("$ mpirun -np 2 -H a,a osu_bw\n" + osu_bw(between(8192, 1e9, factor), 0.05));
  };
  const pt::Findings usual = falling_by(9.5);
  REQUIRE(usual.size() == 1);
  CHECK((usual[0].id == "bandwidth-cliff" && alarms(usual).empty()));
  CHECK(contains(usual[0].cause, "eager"));
  CHECK(alarms(falling_by(11.5)) == "bandwidth-cliff");
}

TEST_CASE("one drop is one finding, wherever it lies and however long it lasts") {
  for (int first = 4; first < 22; ++first) {
    for (const int sizes : {1, 2, 3, 30}) {
      for (const double factor : {6.0, 14.0}) {
        const Slowdown drop = between(std::exp2(first), std::exp2(first + sizes - 1), factor);
        for (const std::string& table :
             {imb("Sendrecv", 2, drop), osu_bw(drop), osu_latency(drop)}) {
          CAPTURE(table);
          CAPTURE(verdict(table));
          CHECK(said(table).size() == 1);
        }
      }
    }
  }
}

TEST_CASE("a cliff that partly recovers is no dip, and a second cliff is told") {
  CHECK(verdict(osu_bw([](double x) {
          return x == 65536 || x == 131072 ? 5 : x > 65536 ? 2.0 : 1;
        })) == "warning bandwidth-cliff@65536");
  const std::string twice = osu_bw([](double x) {
    return x >= 1 << 21 ? 6 : x >= 65536 ? 2.0 : 1;
  });
  CHECK(verdict(twice) == "warning bandwidth-cliff@65536, warning bandwidth-cliff@2097152");
  CHECK(contains(said(twice).at(0).message, "losing up to 48%"));
}

TEST_CASE("a lone blip and a lone peak are notes, but a stall is not") {
  CHECK(verdict(osu_latency(between(64, 64, 12))) == "note size-inversion@64");
  CHECK(verdict(osu_latency(between(64, 128, 12))) == "warning size-inversion@128");
  CHECK(verdict(osu_bw(between(65536, 65536, 5))) == "note bandwidth-dip@65536");
  CHECK(verdict(osu_bw(between(1 << 19, 1 << 19, 0.75))) == "note bandwidth-cliff@1048576");
  CHECK(verdict(osu_latency(between(64, 64, 10000))) == "warning disturbed@64");
  const pt::Findings timer =
      said(osu_latency([](double x) { return x < 65536 ? 1 : 1 + 2e8 / (2e4 + x); }));
  REQUIRE(alarms(timer) == "latency-jump");
  CHECK(contains(timer[0].cause, "timer"));
}

TEST_CASE("a ragged curve, a slow start and a late rank are each one disturbance") {
  pt::base_detail::Random random(5);
  for (int trial = 0; trial < 20; ++trial) {
    const auto ragged = [&](double x) {
      return std::fmod(std::log2(x), 3) == 1 ? 15 + 30 * random.uniform() : 1;
    };
    for (const std::string& table : {osu_bw(ragged), osu_latency(ragged)}) {
      REQUIRE(said(table).size() == 1);
      CHECK(alarms(said(table)) == "disturbed");
    }
  }
  CHECK(verdict(osu_latency(between(1, 1, 40))) == "note disturbed@1");
  CHECK(verdict(osu_latency(between(1, 64, 40))) == "warning disturbed@64");
  CHECK(verdict(imb("Allreduce", 64, none, between(1, 1e9, 3))) == "");
  CHECK(verdict(imb("Allreduce", 64, none, between(1, 1e9, 100))) == "warning disturbed@4194304");
  CHECK(verdict(imb("Allreduce", 64, none, between(1, 2, 100))) == "note disturbed@2");
  // The root of a broadcast leaves early at every size.
  CHECK(verdict(imb("Bcast", 64, none, between(1, 1e9, 100))) == "");
  CHECK(verdict(imb("Bcast", 64, none, between(8, 8, 5000))) == "warning disturbed@8");
}

TEST_CASE("a disturbance hides no lasting loss") {
  const auto ragged = [](double from, double factor) {
    return [=](double x) { return x == 4 || x == 64 || x == 1024 ? 14 : x >= from ? factor : 1; };
  };
  CHECK(alarms(said(osu_bw(ragged(262144, 1)))) == "disturbed");
  CHECK(verdict(osu_bw(ragged(262144, 20))) ==
        verdict(osu_bw(ragged(262144, 1))) + ", warning bandwidth-cliff@262144");
  CHECK(contains(verdict(osu_latency(ragged(8192, 20))), "warning latency-jump@8192"));
  CHECK(contains(verdict(imb("Allreduce", 64, between(65536, 1e9, 20), between(16, 64, 100))),
                 "warning latency-jump@65536"));
}

TEST_CASE("a long and steady slow range is not put down to warming up") {
  CHECK(verdict(osu_latency(between(1, 4096, 8))) == "warning size-inversion@4096");
  CHECK(verdict(osu_latency(between(1, 4, 8))) == "note disturbed@1");
  CHECK(!contains(said(osu_latency(between(1, 4096, 40))).at(0).advice, "warm-up"));
}

TEST_CASE("a plateau of Ethernet's looks like TCP, also without small sizes") {
  const auto link = [](double megabytes, double gap, double first) {
    std::string table = "# OSU MPI Bandwidth Test v7.4\n# Size      Bandwidth (MB/s)\n";
    for (int power = 0; power <= 22; ++power) {
      const double x = std::exp2(power);
      if (x >= first) table += pt::text::format("%.0f %.2f\n", x, x / (gap + x / megabytes));
    }
    return verdict(table);
  };
  CHECK(link(117, 1.6, 1) == "note slow-transport");
  CHECK(link(117, 1.6, 65536) == "note slow-transport");
  CHECK(link(10000, 1.6, 1) == "");
  CHECK(link(10000, 1.6, 65536) == "");
  CHECK(link(950, 0.4, 1) == "");
}

TEST_CASE("runs that may be of different things never warn") {
  const Slowdown twice = between(0, 1e9, 2);
  const auto has_only_notes = [](const std::string& input) {
    return find(said(input), "slower") && alarms(said(input)).empty();
  };
  CHECK(has_only_notes("2 nodes\n" + osu_bw(none) + "64 nodes\n" + osu_bw(twice)));
  CHECK(contains(said("a\n" + osu_bw(none) + "== b c\n" + osu_bw(twice)).at(0).message,
                 "Run 2 'b c'"));
  CHECK(alarms(said("job starts\n" + osu_bw(none) + "job starts\n" + osu_bw(twice))) == "slower");
  CHECK(has_only_notes(osu_latency(none, 0.5) + osu_latency(twice, 2)));

  const auto titled = [](const std::string& title, const std::string& table) {
    return title + table.substr(table.find('\n'));
  };
  const std::string allreduce = "# OSU MPI Allreduce Latency Test v7.4";
  const std::string quick = titled(allreduce, osu_latency(none));
  const std::string slow = titled(allreduce, osu_latency(twice));
  const std::string launch = "$ mpirun -np 8 osu_allreduce\n";
  CHECK(has_only_notes(quick + slow));
  CHECK(alarms(said(launch + quick + launch + slow)) == "slower");

  const auto gpu = [&](const std::string& from, const Slowdown& slowdown) {
    return titled("# OSU MPI-CUDA Bandwidth Test v7.1\n# Send Buffer on " + from +
                      " and Receive Buffer on DEVICE (D)",
                  osu_bw(slowdown));
  };
  CHECK(verdict(gpu("DEVICE (D)", none) + gpu("HOST (H)", twice)) == "");
  CHECK(alarms(said(gpu("HOST (H)", none) + gpu("HOST (H)", twice))) == "slower");

  const auto stream = [](const std::string& elements, const std::string& rate) {
    return "Array size = " + elements +
           " (elements)\nNumber of Threads counted = 8\nTriad: " + rate + " 0.11 0.10 0.12\n";
  };
  CHECK(verdict(stream("1000", "9000.0") + stream("80000000", "3000.0")) == "");
  CHECK(alarms(said(stream("1000", "9000.0") + stream("1000", "3000.0"))) == "slower");
  CHECK(has_only_notes("Triad: 9000.0 0.11 0.10 0.12\nTriad: 3000.0 0.11 0.10 0.12\n"));
}

TEST_CASE("the level is always stated, and noted where it looks like TCP") {
  CHECK(find(reported(osu_latency(none)).findings, "level")->message ==
        "latency: a small message costs 2.00 us, and the plateau is 9.95 GB/s.");
  CHECK(contains(find(reported(imb("Allreduce", 8, none)).findings, "level")->message,
                 "4 MiB takes 421 us"));
  CHECK(verdict(osu_latency(none) + osu_bw(none)) == "");
  CHECK(verdict(osu_latency(none, 25)) == "note slow-transport");
  CHECK(verdict(osu_bw(none, 6)) == "note slow-transport");
  CHECK(verdict(osu_bw(none, 6, "MPI-CUDA")) == "");
}

TEST_CASE("two runs of one thing are compared, and runs of different things are not") {
  const Slowdown twice = between(0, 1e9, 2);
  CHECK(alarms(said(osu_latency(none) + osu_latency(twice))) == "slower");
  CHECK(find(said(osu_latency(twice) + osu_latency(none)), "faster"));
  CHECK(alarms(said(osu_latency(none) + osu_latency(between(0, 1e9, 1.1)))) == "");
  CHECK(alarms(said(imb("Sendrecv", 2, none) + imb("Sendrecv", 2, twice))) == "slower");
  CHECK(verdict(imb("Sendrecv", 2, none) + imb("Sendrecv", 4, twice)) == "");
  CHECK(verdict("$ mpirun -np 2 -H a,a osu_bw\n" + osu_bw(none) + "$ mpirun -np 2 -H a,b osu_bw\n" +
                osu_bw(twice)) == "");
}

TEST_CASE("advice fits the tool, the operation and the buffers") {
  const auto words = [](const std::string& input, double expected = 0) {
    std::string all;
    for (const pt::Finding& finding : said(input, expected)) all += finding.cause + finding.advice;
    REQUIRE(!all.empty());
    return all;
  };
  for (const Slowdown& fault : {between(1 << 20, 1e9, 12), between(4096, 16384, 12)}) {
    CHECK(contains(words(nccl(fault)), "NCCL_"));
    for (const char* wrong : {"Open MPI", "UCX", "cache"})
      CHECK(!contains(words(nccl(fault), 1e12), wrong));
    CHECK(!contains(words(osu_bw(fault, 0.3, "MPI-CUDA")), "cache"));
    CHECK(!contains(words(osu_latency(fault)), "coll_tuned"));
    CHECK(contains(words(imb("Allreduce", 8, fault)), "coll_tuned"));
  }
  const std::string triad = words("Triad: 9000.0 0.11 0.10 0.12\n", 1e11);
  CHECK((contains(triad, "memory channels") && !contains(triad, "PCIe")));
}

TEST_CASE("only a known ping-pong's times are taken for a bandwidth") {
  const std::string timed = osu_latency(between(1 << 20, 1e9, 1.4));
  CHECK(verdict(timed) == "warning bandwidth-cliff@1048576");
  CHECK(alarms(said("size,time (s)\n128,0.001\n256,0.008\n512,0.064\n1024,0.512\n")) == "");
}

TEST_CASE("a guessed axis never warns") {
  const std::string bare = rows(0.3, between(1 << 20, 1e9, 4), [](double x, double t) {
    return pt::text::format("%.0f %.2f\n", x, x / t);
  });
  CHECK(verdict(bare) == "note bandwidth-cliff@1048576");
  CHECK(alarms(said(bare, 1e12)) == "");
  CHECK(verdict("Size Bandwidth (MB/s)\n" + bare) == "warning bandwidth-cliff@1048576");
}

TEST_CASE("findings come first, and alike runs share a table") {
  const std::string page =
      pt::to_text(reported(imb("Allreduce", 2, none) + imb("Allreduce", 4, between(0, 1e9, 2))));
  CHECK(pt::text::starts_with(page, "note [level]"));
  CHECK(contains(page, "  bytes  ranks 2  ranks 4\n    1 B  2.00 us  4.00 us\n"));
}

}  // namespace shapes
