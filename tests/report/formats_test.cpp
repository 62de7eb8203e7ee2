// The readers of what is no plain table.
#include "import/import.hpp"
#include "pintick/base/text.hpp"
#include "pintick/report/text.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using pt::tools::parse_tables;
using support::alarms;
using support::contains;
using support::find;

namespace formats {

std::string refusal(const std::string& input) {
  return support::error_of([&] { parse_tables(input); });
}

const std::string nccl_head =
    "# nThread 1 nGpus 1 minBytes 8 maxBytes 2097152 step: 2(factor) warmup iters: 5\n"
    "#  Rank  0 Group  0 Pid   7 on  a device  0 [0x07] A100\n"
    "#  Rank  1 Group  0 Pid   8 on  b device  0 [0x07] A100\n"
    "#       size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong\n"
    "#        (B)  (elements)  (us)  (GB/s)  (GB/s)  (us)  (GB/s)  (GB/s)\n";

std::string nccl_row(int bytes, const std::string& middle = "float  sum  -1",
                     const std::string& wrong = "0") {
  const std::string half =
      pt::text::format("  100.0  %.2f  %.2f  ", bytes / 1e5, bytes / 5e4) + wrong;
  return "  " + std::to_string(bytes) + "  4  " + middle + half + half + '\n';
}

TEST_CASE("nccl-tests gives times and bus bandwidth, in every version's columns") {
  for (const char* middle :
       {"float  sum  -1", "float  sum", "float", "float  none  0", "float  0"}) {
    for (const char* wrong : {"0", "N/A", "2e-07"}) {
      CAPTURE(std::string(middle) + wrong);
      const pt::Report report =
          parse_tables("$ mpirun -np 2 ./all_gather_perf -b 8\n" + nccl_head +
                       nccl_row(0, middle, wrong) + nccl_row(8, middle, wrong) +
                       "a:7:7 [0] NCCL INFO 3 4 5\n" + nccl_row(1000000, middle, wrong));
      REQUIRE(report.series.size() == 2);
      CHECK(report.series[0].name == "allgather");
      CHECK(report.series[0].description.path == pt::MessagePath::inter);
      CHECK(report.series[0].points.at(1).value == 1e-4);
      REQUIRE(report.series[1].points.size() == 1);
      CHECK(report.series[1].points[0].value == 2e10);
      CHECK(report.findings.empty());
    }
  }
}

TEST_CASE("nccl-tests' runs, types and failures are told apart") {
  const std::string run = nccl_row(8) + nccl_row(16) + nccl_row(32);
  CHECK(parse_tables(nccl_head + run + nccl_head + run).series.at(1).tags.get("ranks") == "2");
  CHECK(parse_tables(run + nccl_row(8, "half  max  -1")).series.at(1).tags.get("mode") ==
        "half max");
  CHECK(contains(refusal(run + nccl_row(8) + nccl_row(64) + nccl_row(16)),
                 "line 6: the rows of several"));
  CHECK(alarms(parse_tables(run + nccl_row(64, "float  sum  -1", "3")).findings) ==
        "validation-failed");
  CHECK(alarms(parse_tables(run + "# Out of bounds values : 0 OK\n").findings) == "");
  CHECK(alarms(parse_tables(run + "# Out of bounds values : 4 FAILED\n").findings) ==
        "validation-failed");
  CHECK(alarms(parse_tables(run + "a: Test NCCL failure common.cu:1005 'x'\n").findings) ==
        "incomplete-run");
  const pt::Report cut = parse_tables(run + "  64  4  float  sum  -1  10");
  CHECK((cut.series.at(0).points.size() == 3 && find(cut.findings, "incomplete-run")));
}

TEST_CASE("nccl-tests' rows are read from a spreadsheet, and never guessed at") {
  const std::string head =
      "size,count,type,redop,root,time,algbw,busbw,#wrong,time,algbw,busbw,#wrong\n";
  for (const char* row :
       {"65536.0,16384.0,Float,Sum,-1.0,21.3,3.08,5.38,0.0,21.3,3.08,5.38,0.0",
        "\"65,536\",\"16,384\",float,sum,-1,21.3,3.08,5.38,0,21.3,3.08,5.38,0",
        "65.536;16.384;float;sum;-1;21,3;3,08;5,38;0;21,3;3,08;5,38;0",
        "65536\t16384\tbf16\tsum\t-1\t21.3\t3.08\t5.38\t0\t21.3\t3.08\t5.38\t0"}) {
    CAPTURE(std::string(row));
    const pt::Report report = parse_tables(head + row + '\n');
    CHECK(report.series.at(0).points.at(0).x == 65536);
    CHECK(report.series.at(0).points.at(0).value == doctest::Approx(21.3e-6).scale(0));
    CHECK(report.series.at(1).tags.get("rate") == "bus bandwidth");
  }
  CHECK(contains(refusal(head + "1024,256,21.3\n2048,512,22.3\n4096,1024,23.3\n"),
                 "line 2: this row does not have"));
  const std::string summary = "size,time (us),algbw (GB/s),busbw (GB/s)\n1048576,41.0,25.5,44.7\n";
  CHECK(parse_tables(summary).series.at(2).points.at(0).value == 44.7e9);
  CHECK(parse_tables(nccl_head + nccl_row(8) + summary).series.size() == 4);
}

const std::string stream_head = "Function    Best Rate MB/s  Avg time     Min time     Max time\n";

TEST_CASE("STREAM's rows are rates of loops, however they were saved") {
  for (const std::string& input : {
           stream_head + "Copy:  4000.5  0.21  0.20  0.25\nTriad:  9000.5  0.11  0.10  0.15\n",
           std::string("0: Copy:  4000.5  0.21  0.20  0.25\n0: Triad:  9000.5  0.11  0.10  0.15\n"),
           std::string(
               "Function;Best Rate MB/s;Avg time;Min time;Max time\nCopy:;4000,5;0,21;0,20;0,25\n"
               "Triad:;9000,5;0,11;0,10;0,15\n"),
           std::string("Function,Min time,Max time,Best Rate MB/s,Avg time,Remark\n"
                       "Copy,0.20,0.25,4000.5,0.21,cold\nTriad,0.10,0.15,9000.5,0.11,\n"),
           std::string(
               "Function  GBytes/sec  Min (sec)  Max  Average\nCopy  4.0005  0.20  0.25  0.21\n"
               "Triad  9.0005  0.10  0.15  0.11\n"),
       }) {
    CAPTURE(input);
    const pt::Report report = parse_tables(input);
    REQUIRE(report.series.size() == 1);
    const pt::Point& triad = report.series[0].points.at(1);
    CHECK(triad.label == "triad");
    CHECK(triad.value == doctest::Approx(9000.5e6));
    CHECK(triad.metrics.get("min_seconds") == 0.10);
    CHECK(report.findings.empty());
  }
  const std::string copy = stream_head + "Copy:  4000.5  0.21  0.20  0.25\n";
  const pt::Report two = parse_tables("Number of Threads counted = 8\n" + copy + copy);
  CHECK((two.series.at(0).tags.get("threads") == "8" && !two.series.at(1).tags.has("threads")));
  CHECK(alarms(parse_tables(copy + "Failed Validation on array a[]\n").findings) ==
        "validation-failed");
  CHECK(alarms(parse_tables(copy + "Add:  4000.5  0.90  0.20  3.5\n").findings) == "disturbed");
  CHECK(contains(refusal(copy + "Add:  40"), "line 3"));
  CHECK(contains(refusal(copy + "Add:  inf  0.00  0.00  0.00\n"), "line 3"));
  CHECK(parse_tables(copy + "Fill:  8000.5  0.21  0.20  0.25\n").series.at(0).points.at(1).label ==
        "fill");
}

TEST_CASE("STREAM's units are the ones that it names, and other timers are not STREAM") {
  for (const char* input : {
           "Function,Rate (GB/s),Avg time (ms),Min time (ms),Max time (ms)\nCopy,100,21,20,25\n",
           "Function,Rate (GB/s),Avg time (ms),Min time (us),Max time "
           "(s)\nCopy,100,21,20000,0.025\n",
           "Function,Rate (MB/s),Avg time,Min time,Max time\nCopy,100 GB/s,21 ms,20 ms,0.025\n",
           "Kernel  Rate (GB/s)  Avg time  Min time  Max time\nCopy:  100.0  0.021  0.020  0.025\n",
       }) {
    CAPTURE(std::string(input));
    const pt::Point copy = parse_tables(input).series.at(0).points.at(0);
    CHECK(copy.value == 1e11);
    CHECK(copy.metrics.get("min_seconds") == doctest::Approx(0.02));
    CHECK(copy.metrics.get("max_seconds") == doctest::Approx(0.025));
  }
  const std::string row = "Copy:  1000.0  0.21  0.20  0.25\n";
  CHECK(contains(refusal("Function  Rate (Mword/s)  Avg time  Min time  Max time\n" + row),
                 "'Mword/s'"));
  CHECK(contains(refusal("Function  MB/s  Avg (cycles)  Min  Max\n" + row), "'cycles'"));
  CHECK(contains(refusal(stream_head + "Copy:  1000.0  0.90  0.20  0.25\n"), "not between"));
  CHECK(!refusal("copy: 100 12.5 0.11 0.19\n").empty());
  CHECK(!refusal("Timers (s): calls mean min max\n" + row).empty());
}

TEST_CASE("nccl-tests' in-place times are held against the others") {
  const auto judged = [](int slow_sizes) {
    std::string table = nccl_head;
    for (int i = 0; i < 5; ++i) {
      table += pt::text::format("%d 4 float sum -1 100.0 0.00 0.00 0 %.1f 0.00 0.00 0\n", 8 << i,
                                i < slow_sizes ? 2000.0 : 90.0);
    }
    return parse_tables(table).findings;
  };
  CHECK(judged(0).empty());
  CHECK((judged(1).size() == 1 && alarms(judged(1)).empty()));
  CHECK(alarms(judged(5)) == "slower");
}

// "host rank.thread=cpus ..."
std::string places(const std::string& input) {
  std::vector<std::string> all;
  for (const pt::ThreadPlace& p : parse_tables(input).placement)
    all.push_back(p.host + pt::text::format(" %d.%d=", p.rank, p.thread) + p.cpus.str());
  return pt::text::join(all, ";");
}

TEST_CASE("each kind of placement listing is read") {
  CHECK(places("Hello from rank 3, thread 1, on n1. (core affinity = 4,6-7)\n") == "n1 3.1=4,6-7");
  CHECK(places("Node    0, hostname n1, mpi   2, omp   1, executable xthi\n"
               "Node    0, rank    3, thread   1, (affinity =    4)\n") == "n1 3.1=4");
  CHECK(places("Host=n1  MPI Rank=3  OMP Thread=1  CPU=5  NUMA Node=0  CPU Affinity=4-5\n") ==
        "n1 3.1=4-5");
  CHECK(places("level 1 thread 0x7f01 affinity 0-1\nlevel 1 thread 0x7f02 affinity 2\n") ==
        " 0.0=0-1; 0.1=2");
  CHECK(places("2: level 1 thread 0x7f01 affinity 3\n") == " 2.0=3");
  CHECK(places("[1,2]<stderr>:level 1 thread 0x7f01 affinity 3\n") == " 2.0=3");
  CHECK(places("OMP: pid 70 tid 71 thread 1 bound to OS proc set {2,3}\n") == " 0.1=2-3");
  CHECK(places("CCE OMP: host n1 pid 70 tid 71 id 1 affinity:  2 3\n") == "n1 0.1=2-3");
  CHECK(places("Process 70 level 1 thread 0001/0004 on node n1 core 5\n") == "n1 0.1=5");
  CHECK(places("OMP: Info #254: KMP_AFFINITY: pid 70 tid 70 thread 0 bound to OS proc set 0-7\n"
               "OMP: Info #254: KMP_AFFINITY: pid 70 tid 70 thread 0 bound to OS proc set 0,4\n") ==
        " 0.0=0,4");
  CHECK(places("[n1:70] MCW rank 1 bound to socket 1[core 2[hwt 0-1]]: [../..][BB/..]\n") ==
        "n1 1.0=4-5");
  CHECK(places("[n1:70] Rank 1 bound to package[1][core:L2-3]\n") == "n1 1.0=2-3");
  CHECK(
      find(parse_tables("[n1:70] MCW rank 0 is not bound (or bound to all available processors)\n")
               .findings,
           "not-checked"));
  CHECK(contains(refusal("Hello from rank 0, thread 0, on n1. (core affinity = 7-3)\n"), "line 1"));
  const pt::Report beside =
      parse_tables("rank 0 thread 0 affinity 0x0f\nSize,Latency (us)\n1,2.5\n2,2.6\n");
  CHECK((beside.series.size() == 1 && find(beside.findings, "unread-table")));
  CHECK(contains(refusal("I think rank 3 has bad affinity with thread 2.\n"), "no table"));
}

TEST_CASE("only a list of CPUs is read as one, and only a name as a host") {
  CHECK(places("rank 1 on n1: cpu affinity 8-15, gpu affinity 0\n") == "n1 1.0=8-15");
  CHECK(places("rank 1 on n1: NUMA node affinity 1, affinity 8\n") == "n1 1.0=8");
  CHECK(contains(refusal("rank 2 thread 0 on n1 gpu 2 numa affinity 1\n"), "no table"));
  CHECK(contains(refusal("rank 3 host n1 affinity 00000008\n"), "bit mask"));
  CHECK(places("Thread 1 of 4 on processor n7 pid 100 affinity 3\n") == "n7 0.1=3");
  CHECK(places("Thread 1 of 4 on processor 3 pid 100 affinity 3\n") == " 0.1=3");
}

TEST_CASE("processes without ranks overlap only if they ran at once") {
  const auto line = [](int pid, int thread, int cpu) {
    return pt::text::format("host n1 pid %d thread %d affinity %d\n", pid, thread, cpu);
  };
  const pt::Findings steps =
      parse_tables(line(7, 0, 0) + line(7, 1, 1) + line(8, 0, 0) + line(8, 1, 1)).findings;
  CHECK((find(steps, "ranks-overlap") && alarms(steps).empty()));
  CHECK(alarms(
            parse_tables(line(7, 0, 0) + line(8, 0, 0) + line(7, 1, 1) + line(8, 1, 1)).findings) ==
        "ranks-overlap");
  CHECK(alarms(
            parse_tables(line(7, 0, 0) + line(7, 1, 0) + line(8, 0, 0) + line(8, 1, 0)).findings) !=
        "");
}

template <class Cpus>
std::string xthi(int ranks, int threads, Cpus cpus, int per_host = 100) {
  std::string out;
  for (int i = 0; i < ranks * threads; ++i) {
    out += pt::text::format("Hello from rank %d, thread %d, on n%d. (core affinity = %s)\n",
                            i / threads, i % threads, i / threads / per_host,
                            std::string(cpus(i / threads, i % threads)).c_str());
  }
  return out;
}

TEST_CASE("a listing goes through the placement rules, and gets a map") {
  const auto judged = [](const std::string& input) { return alarms(parse_tables(input).findings); };
  const auto own = [](int rank, int thread) { return std::to_string(4 * rank + thread); };
  const auto by_thread = [](int, int thread) { return std::to_string(thread); };
  CHECK(judged(xthi(2, 4, own)) == "");
  CHECK(judged(xthi(2, 4, by_thread)) == "ranks-overlap");
  CHECK(judged(xthi(2, 4, by_thread, 1)) == "");
  CHECK(judged(xthi(2, 4, [](int rank, int) { return std::to_string(rank); })) ==
        "threads-stacked");
  CHECK(judged(xthi(2, 4, [](int, int) { return "0-7"; })) == "");
  CHECK(judged(xthi(4, 8, [](int, int) { return "0-7"; })) == "oversubscribed");
  CHECK(find(parse_tables(xthi(2, 4, own) + xthi(2, 4, by_thread)).findings, "not-shown"));

  const std::string page = pt::to_text(parse_tables(xthi(2, 4, own)));
  CHECK(contains(page, "0  0  0  0  1  1  1  1\n"));
  CHECK(!contains(page, "package"));
}

TEST_CASE("a listing is judged only as far as it tells") {
  const auto bound = [](int pid, int thread, int cpu) {
    return pt::text::format(
        "OMP: Info #254: KMP_AFFINITY: pid %d tid 1 thread %d bound to OS proc set %d\n", pid,
        thread, cpu);
  };
  const pt::Findings no_host = parse_tables(bound(70, 0, 0) + bound(80, 0, 0)).findings;
  CHECK((find(no_host, "ranks-overlap") && alarms(no_host).empty()));
  CHECK(alarms(parse_tables(bound(70, 0, 0) + bound(70, 1, 0)).findings) == "threads-stacked");

  const auto libgomp = [](const std::string& cpus) {
    std::string lines;
    for (std::size_t i = 0; i < cpus.size(); ++i)
      lines += pt::text::format("level 1 thread 0x7f%02zx affinity %c\n", i, cpus[i]);
    return alarms(parse_tables(lines).findings);
  };
  CHECK(libgomp("0000") == "threads-stacked");
  CHECK(libgomp("001122") == "");
  CHECK(libgomp("010101") == "");

  std::string machine;
  for (int cpu = 0; cpu < 8; ++cpu) {
    machine += pt::text::format(
        "OMP: Info #172: KMP_AFFINITY: OS proc %d maps to socket 0 core %d thread %d\n", cpu,
        cpu % 4, cpu / 4);
  }
  CHECK(alarms(parse_tables(machine + bound(70, 0, 1) + bound(70, 1, 5)).findings) == "smt-shared");
  CHECK(alarms(parse_tables(machine + bound(70, 0, 1) + bound(70, 1, 2)).findings) == "");
}

}  // namespace formats
