// The timers of VASP and Quantum ESPRESSO, in made-up outputs of their layout.
#include "studies.hpp"

#include "pintick/base/text.hpp"

using namespace studies;

namespace {

const std::string outcar_start = R"( vasp.6.4.2 20Jul23 (build Feb  6 2024 09:48:27) complex
 running   64 mpi-ranks, with    2 threads/rank, on    4 nodes
 distrk:  each k-point on   32 cores,    2 groups
 distr:  one band on NCORE=   1 cores,   32 groups
   number of dos      NEDOS =    301   number of ions     NIONS =     12
    FEWALD:  cpu time      0.5000: real time      0.2500
--------------------------------------- Iteration      1(   1)  ---------------------------------------
    POTLOK:  cpu time      2.0000: real time      1.0000
  RMM-DIIS:  cpu time      8.0000: real time      4.0000
      LOOP:  cpu time     11.0000: real time      5.5000
--------------------------------------- Iteration      1(   2)  ---------------------------------------
  RMM-DIIS:  cpu time      4.0000: real time      2.0000
)";
const std::string outcar =
    outcar_start + R"(      LOOP:  cpu time      5.0000: real time      2.5000
    FORNL :  cpu time      2.0000: real time      1.0000
    POTLOK:  cpu time      1.0000: real time      0.5000
     LOOP+:  cpu time     20.0000: real time     10.0000
                         Elapsed time (sec):       20.000
)";

const std::string pw_start = R"(     Program PWSCF v.7.2 starts on  2Jan2026 at  3: 4: 5
     Parallel version (MPI & OpenMP), running on      80 processor cores
     Number of MPI processes:                 4
     Threads/MPI process:                    20
     total cpu time spent up to now is       12.5 secs
)";
const std::string pw = pw_start + R"(
     init_run     :     10.00s CPU     20.00s WALL (       1 calls)
     electrons    :   3600.00s CPU   3700.00s WALL (       1 calls)

     Called by electrons:
     c_bands      :   3000.00s CPU   3100.00s WALL (       7 calls)
     sum_band     :    400.00s CPU    500.00s WALL (       7 calls)

     Called by c_bands:
     regterg      :   2900.00s CPU   3000.00s WALL (      70 calls)
     Called by *egterg:
     h_psi        :   1900.00s CPU   2000.00s WALL (     200 calls)
     Called by h_psi:
     h_psi:calbec :    100.00s CPU    100.00s WALL (     200 calls)

     General routines
     fftw         :   1400.00s CPU   1500.00s WALL (    9000 calls)

     PWSCF        :  59m30.00s CPU      1h 3m WALL
)";

// As a launcher labels it, and with the line ends of Windows.
std::string labelled(const std::string& text) {
  return "[1,0]<stdout>:" + pt::text::join(pt::text::split(text, '\n'), "\r\n[1,0]<stdout>:");
}

}  // namespace

TEST_CASE("an OUTCAR gives its steps, their routines, and the time outside them") {
  const pt::Report report = parse(outcar);
  CHECK(report.findings.empty());
  const pt::Region steps = find_region(report, "LOOP");
  CHECK((steps.seconds.mean == 8 && steps.exclusive.mean == 1 && steps.calls == 2 &&
         steps.longest_call == 5.5));
  CHECK(find_region(report, "LOOP/RMM-DIIS").seconds.mean == 6);
  CHECK(find_region(report, "LOOP/POTLOK").seconds.mean == 1);
  CHECK(find_region(report, "outside the steps").seconds.mean == 12);
  CHECK(find_region(report, "outside the steps/FORNL").seconds.mean == 1);
  CHECK(contains(report.about.get("title"), "64 ranks, 2 threads each, 4 nodes, KPAR=2, NCORE=1"));
  CHECK(pt::to_json(parse(labelled(outcar))) == pt::to_json(report));
  CHECK(pt::to_json(parse(outcar.substr(0, outcar.size() - 1))) == pt::to_json(report));
}

TEST_CASE("a run that was cut off reads with a note, and never passes for a quick one") {
  const pt::Report cut =
      parse(outcar_start + "      LOOP:  cpu time      5.0000: real time      2");
  CHECK(contains(found(cut, "incomplete-run").message, "1 finished electronic step"));
  CHECK(find_region(cut, "LOOP").seconds.mean == 7.5);
  const pt::Report both = pt::tools::compare_results({"a", parse(outcar)}, {"b", cut}).report;
  CHECK(alarms(both.findings) == "incomplete-run");
  CHECK(found(both, "faster").id == "");
  CHECK(find_region(parse(pw_start), "PWSCF").seconds.mean == 12.5);
  CHECK(found(parse(pw_start), "incomplete-run").id != "");
  CHECK(
      contains(support::error_of([] { parse(outcar.substr(0, 200)); }), "before its first timer"));
}

TEST_CASE("runs in one file are launches, and other problems make no scaling study") {
  CHECK(reported(outcar + outcar + outcar).launches.size() == 3);
  std::string larger = outcar;
  larger.replace(larger.find("  64 mpi"), 4, " 128");
  CHECK(found(reported(outcar + larger), "scaling").id != "");
  larger.replace(larger.find("  12\n"), 4, "  24");
  CHECK(found(reported(outcar + larger), "scaling").id == "");
}

TEST_CASE("pw.x's clocks make a tree, and those that overlap it stand beside it") {
  const pt::Report report = parse(pw);
  CHECK(report.findings.empty());
  CHECK(find_region(report, "electrons").exclusive.mean == 100);
  CHECK(find_region(report, "electrons/c_bands/regterg/h_psi/h_psi:calbec").calls == 200);
  CHECK(find_region(report, "outside the timers").seconds.mean == 60);
  CHECK(report.series.at(0).points.at(0).label == "fftw");
  CHECK(contains(report.about.get("title"), "4 ranks, 20 threads each"));
  CHECK(pt::to_json(parse(labelled(pw))) == pt::to_json(report));
  CHECK(contains(pt::tools::compare_results({"a", report}, {"b", report}).tables,
                 "fftw (within others)"));
}

TEST_CASE("runs with another NCORE are rival layouts, and those with the same one repeats") {
  const auto run = [](const std::string& ranks, const std::string& ncore,
                      const std::string& seconds) {
    std::string text = outcar;
    text.replace(text.find("  64 mpi"), 4, ranks);
    text.replace(text.find("NCORE=   1") + 9, 1, ncore);
    return text.replace(text.find(" 20.000\n"), 7, seconds);
  };
  const std::string start = run("  64", "1", "64") + run(" 128", "1", "90");
  const pt::Report contenders = reported(start + run(" 128", "2", "95") + run(" 128", "8", "32"));
  CHECK(alarms(contenders.findings) == "");
  CHECK(contains(found(contenders, "scaling").message, "efficiency 100%"));
  CHECK(contains(contenders.series.at(0).points.at(3).label, "NCORE=8"));
  const pt::Report repeats = reported(start + run(" 128", "1", "95") + run(" 128", "1", "85"));
  CHECK(contains(alarms(repeats.findings), "stopped-scaling"));
  CHECK(repeats.series.at(1).points.at(1).samples == 3);
}
