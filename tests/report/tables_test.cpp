#include "import/import.hpp"
#include "pintick/base/text.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using pt::tools::parse_tables;
using support::alarms;
using support::contains;
using support::find;

namespace {

// "name unit x=value x=value; ...", to four digits.
std::string digest(const std::string& input, const std::string& unit = "") {
  std::vector<std::string> lines;
  try {
    for (const pt::Series& series : parse_tables(input, unit).series) {
      lines.push_back(series.name + ' ' + series.unit);
      for (const pt::Point& p : series.points) {
        lines.back() += pt::text::format(" %.10g=%.4g", p.x, p.value);
      }
    }
  } catch (const pt::Error& error) {
    return error.what();
  }
  return pt::text::join(lines, "; ");
}

const std::string osu_bw =
    "# OSU MPI Bandwidth Test v5.0\n# Size      Bandwidth (MB/s)\n"
    "1024   900.25\n2048  1500.50\n4096  2100.75\n";

std::string transform_lines(const std::string& prefix, const std::string& input) {
  return prefix + pt::text::join(pt::text::split(input, '\n'), '\n' + prefix);
}

}  // namespace

TEST_CASE("a table reads alike however it was typed or saved") {
  for (
      const char* input : {
          "Size,Latency (us)\n8,1.5\n1024,2.25\n2048,1201.0\n",
          "\xEF\xBB\xBFSIZE,LATENCY (US)\r\n8,1.5\r\n1024,2.25\r\n2048,1201.0",
          "size;latency [\xC2\xB5s]\r8;1,5\r1.024;2,25\r2.048;1.201,0\r",
          "Run of 3 May, 2 nodes\n\nSize,Latency (us),\n,,\n8,1.5,\n\n1024,2.25\n2048,1201.0\n",
          "\"Size\",\"Latency (us)\"\n\"8\",\"1.5\"\n\"1,024\",\"2.25\"\n\"2,048\",\"1,201.0\"\n",
          "latency_us\tmessage_size\n1201.0\t2048\n1.5\t8\n2.25\t1024\n",
          "| Size | Latency (us) |\n|--|--:|\n| 8 | 1.5 |\n| 1K | **2.25** |\n| 2 KiB | 1201.0 |\n",
          "id, sizeBytes, latencyUs, notes\n0, 8, 1.5, ok\n1, 1024, 2.25,\n2, 2048, 1201.0, slow\n",
          "size latency\n(bytes) (usec)\n8 1.5\n1024 2.25\n2048 1201.0\n",
          "size,latency,unit\n8,1500,ns\n1024,2.25,us\n2048,1.201,ms\ntotal,9,ms\n",
          "8 B: 1.5 us\n1 KiB: 2.25 us\n2 KiB: 1.201 ms\n",
          "- 8 bytes, 1.5 usec.\n- 1024 bytes, 2.25 usec.\n- 2048 bytes, 1201 usec.\n",
          "Size, Latency （us）\n8, １.５\n1024, 2.25\n2048, 1201\n",
          "8: 1.5us\n1024: 2.25us\n2048: 1201.0us\n",
          "All times in microseconds\n8 1.5\n1024 2.25   <-- here\n2048 1201.0\n",
          "Size,Time (s)\n8,1.5E-06\n64,\n1024,2.25e-6\nSize,Time (s)\n2048,0.001201\n",
      }) {
    CAPTURE(std::string(input));
    CHECK(digest(input) == "latency s 8=1.5e-06 1024=2.25e-06 2048=0.001201");
  }
}

TEST_CASE("what is ambiguous or wrong is refused by line") {
  CHECK(contains(digest("Size;Latency (us)\n8;1,234\n16;2,468\n"), "line 2: the mark in '1,234'"));
  CHECK(contains(digest("Size,Latency (us)\n8,1,5\n16,2,5\n"), "line 2: this row has 3 cells"));
  CHECK(contains(digest("Size,Latency (us)\n8,1.5\n16,2.x\n"), "line 3: '2.x' is not a number"));
  CHECK(contains(digest("Size,Latency (us)\n8,1.5\n16,-2\n"), "line 3: '-2' is negative"));
  CHECK(contains(digest("size a\n1024 5\n2048 6\n4096 7\n"), "--unit"));
  CHECK(contains(digest("2 1.4\n4 3.5\n8 5.5\n"), "bytes or ranks"));
  CHECK(contains(digest("We saw 2 nodes fail.\n16 of 32 ranks hung\nat 10:15.\n"), "no table"));
  CHECK(contains(digest("# OSU MPI Bandwidth Test v5.0\n# Size Bandwidth (MB/s)\n"), "no rows"));
}

TEST_CASE("a missing unit is guessed from the shape and admitted, or taken from --unit") {
  const std::string rising = "1 2.0\n2 4.1\n4 8.0\n8 15.5\n";
  CHECK(contains(digest(rising), "bandwidth B/s 1=2e+06"));
  CHECK(contains(digest("1 2.0\n2 2.1\n4 2.0\n8 2.2\n"), "latency s 1=2e-06"));
  CHECK(find(parse_tables(rising).findings, "assumed-unit"));
  CHECK(contains(digest(rising, "Gb/s"), "bandwidth B/s 1=2.5e+08"));
}

TEST_CASE("bits, bytes and both kinds of mega") {
  const auto rate = [](const std::string& unit) {
    return parse_tables("size,bw (" + unit + ")\n8,1\n").series.at(0).points.at(0).value;
  };
  CHECK(rate("MB/s") == 1e6);
  CHECK(rate("mb/s") == 1e6);
  CHECK(rate("Mb/s") == 1e6 / 8);
  CHECK(rate("Gbps") == 1e9 / 8);
  CHECK(rate("GBps") == 1e9);
  CHECK(rate("MiB/sec") == 1048576);
  CHECK(rate("Gbit/s") == 1e9 / 8);
}

TEST_CASE("prefixes come off") {
  for (const char* prefix :
       {"> > ", "&gt; ", "[0] ", "  0: ", "node1: ", "[prterun-n1-77@1,0]<stdout>: ", "12:00:01 ",
        "2024-05-01 12:00:01,123 INFO ", "May  1 12:00:01 n1 job[7]: ", "bench-1  | ", "\x1B[32m",
        "1714564801.25 ", "+ "}) {
    CAPTURE(std::string(prefix));
    CHECK(digest(transform_lines(prefix, osu_bw)) == digest(osu_bw));
  }
}

TEST_CASE("a last row that is cut short is left out, at any point") {
  const std::string row = "8192  2600.12";
  for (std::size_t length = 1; length <= row.size(); ++length) {
    for (const char* ending : {"", "\n"}) {
      CAPTURE(length);
      const pt::Report report = parse_tables(osu_bw + row.substr(0, length) + ending);
      const pt::Point& last = report.series.at(0).points.back();
      CHECK(last.value == doctest::Approx(last.x == 8192 ? 2600e6 : 2100e6).epsilon(0.001));
      CHECK((last.x == 8192) == (length >= 10));
      CHECK((find(report.findings, "incomplete-run") != nullptr) == (length < 10));
    }
  }
}

TEST_CASE("OSU's other tests") {
  CHECK(digest("# OSU MPI Multi BW / Message Rate Test (Version 2.2)\n"
               "# [ pairs: 2 ] [ window size: 64 ]\n#  Size MB/sec Messages/sec\n"
               "8 16.00 2000000.00\n") == "multipair B/s 8=1.6e+07");
  CHECK(digest("# OSU MPI Bidirectional Bandwidth Test (Version 2.2)\n"
               "# Size\t\tBi-Bandwidth (MB/s) \n8\t\t16.000000\n") == "bibandwidth B/s 8=1.6e+07");
  CHECK(digest("# OSU MPI-CUDA Latency Test v5.4\n"
               "# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)\n"
               "# Size Latency (us)\n0 1.25\n") == "cuda-latency s 0=1.25e-06");
  CHECK(digest("# OSU MPI Broadcast Latency Test v3.8\n"
               "# Size Avg Latency(us) Min Latency(us) Max Latency(us) Iterations\n"
               "8 2.00 1.00 3.00 1000\n") == "bcast s 8=2e-06");
  CHECK(digest("# OSU MPI Non-blocking Allreduce Latency Test v5.6\n"
               "# Overall = Coll. Init + Compute + MPI_Test + MPI_Wait\n\n"
               "# Size  Overall(us)  Compute(us)  Pure Comm.(us)  Overlap(%)\n"
               "8  9.00  5.00  4.00  10.00\n") ==
        "iallreduce overall s 8=9e-06; iallreduce s 8=4e-06");
  CHECK(digest("$ mpirun -np 16 ./osu_barrier\n# OSU MPI Barrier Latency Test v5.6\n"
               "# Avg Latency(us)\n   7.25\n") == "barrier s 16=7.25e-06");
}

TEST_CASE("a non-blocking collective's overlap and spread go with its pure time") {
  const std::string table =
      "# OSU MPI Non-blocking Allreduce Latency Test v7.4\n"
      "# Size  Overall(us)  Compute(us)  Coll. Init(us)  MPI_Test(us)  MPI_Wait(us)"
      "  Pure Comm.(us)  Min Comm.(us)  Max Comm.(us)  Overlap(%)\n"
      "8  8.00  4.00  1.00  0.00  3.00  4.00  3.50  4.50  0.00\n"
      "16  6.30  4.00  1.00  0.00  1.30  4.00  3.50  4.50  42.50\n";
  const std::vector<pt::Series> series = parse_tables(table).series;
  REQUIRE(series.size() == 2);
  CHECK(series[1].points.at(0).metrics.get("overlap_share", -1) == 0);
  CHECK(series[1].points.at(1).metrics.get("overlap_share") == 0.425);
  CHECK(series[1].points.at(1).metrics.get("max_seconds") == 4.5e-6);
  CHECK_FALSE(series[0].points.at(1).metrics.has("overlap_share"));
  CHECK_FALSE(series[0].points.at(1).metrics.has("max_seconds"));

  const pt::Report cut = parse_tables(table.substr(0, table.size() - 5));
  CHECK_FALSE(cut.series.at(1).points.at(1).metrics.has("overlap_share"));
}

TEST_CASE("IMB's megabyte is told from bytes and time") {
  const std::string head = "# Benchmarking PingPong\n#bytes #repetitions t[usec] Mbytes/sec\n";
  CHECK(contains(digest(head + "1048576 40 1000.00 1000.00\n"), "B/s 1048576=1.049e+09"));
  CHECK(contains(digest(head + "1048576 40 1000.00 1048.58\n"), "B/s 1048576=1.049e+09"));
  CHECK(contains(
      digest("# Benchmarking Exchange\n# #processes = 4\n"
             "       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]\nMbytes/sec\n"
             "1048576 40 800.00 1000.00 900.00\n4000.00\n"),
      "s 1048576=0.0009; exchange B/s 1048576=4.194e+09"));
  std::string barriers;
  for (const std::string ranks : {"2", "4"}) {
    barriers += "# Benchmarking Barrier\n# #processes = " + ranks +
                "\n #repetitions t_min[usec] t_max[usec] t_avg[usec]\n1000 1.00 9.00 " + ranks +
                ".00\n";
  }
  CHECK(digest(barriers) == "barrier s 2=2e-06 4=4e-06");
}

TEST_CASE("perftest and NetPIPE count in 2^20") {
  CHECK(
      digest(
          "  Send BW Test\n #bytes #iterations BW peak[MB/sec] BW average[MB/sec]\n"
          "Conflicting CPU frequency values detected: 1200.0 != 2600.0. CPU Frequency is not max.\n"
          " 65536 1000 1100.00 1000.00\n") == "send-bandwidth B/s 65536=1.049e+09");
  CHECK(
      digest("  RDMA_Write Latency Test\n #bytes #iterations    t_min[usec]    t_max[usec] "
             " t_typical[usec]    t_avg[usec]    t_stdev[usec]   99% percentile[usec]   99.9%"
             " percentile[usec] \n 2  1000  1.00  9.00  1.10 \t 1.20 \t0.10\t\t2.00 \t\t9.00\n") ==
      "rdma-write-latency s 2=1.1e-06; rdma-write-latency t avg s 2=1.2e-06");
  CHECK(digest("[1,0]<stdout>: 67: 16384 bytes 170 times --> [1,0]<stdout>: 1000.00 Mbps in"
               " 0.000125 sec\n") == "netpipe B/s 16384=1.311e+08; netpipe s 16384=0.000125");
  CHECK(digest(" 45:   1.024 KB   9000 times -->  800.000 Mbps  in   10.240 usecs\n") ==
        "netpipe B/s 1024=1e+08; netpipe s 1024=1.024e-05");
}

TEST_CASE("rows without their header are known by their arithmetic") {
  CHECK(contains(digest("1024 125.0 0.0000625\n2048 250.0 0.0000625\n4096 500.0 0.0000625\n"),
                 "netpipe B/s 1024=1.638e+07"));
  CHECK(contains(digest("1024 1000 2.00 512.00\n2048 1000 2.00 1024.00\n4096 1000 4.00 1024.00\n"),
                 "latency s 1024=2e-06"));
}

TEST_CASE("a long-format table splits into series") {
  CHECK(digest("mpi,size,time_us\nA,8,1\nB,8,2\nA,16,3\nB,16,4\n") ==
        "A latency s 8=1e-06 16=3e-06; B latency s 8=2e-06 16=4e-06");
  const auto by_ranks = parse_tables("ranks,size,time_us\n2,8,1\n4,8,2\n2,16,3\n4,16,4\n");
  CHECK(by_ranks.series.at(1).tags.get("ranks") == "4");
}

TEST_CASE("runs that are pasted side by side are each a series") {
  const std::string both = "latency s 1=1e-06 2=3e-06; latency s 1=2e-06 2=4e-06";
  CHECK(digest("# OSU MPI Latency Test v5.0\n# Size Latency (us)\n1 1.00 2.00\n2 3.00 4.00\n") ==
        both);
  CHECK(digest("Size Latency (us)  Size Latency (us)\n1 1.00 1 2.00\n2 3.00 2 4.00\n") == both);
}

TEST_CASE("errors warn, and chatter does not") {
  const auto after = [](const std::string& line) {
    return alarms(parse_tables(osu_bw + line).findings);
  };
  CHECK(after("WARNING: There was an error initializing an OpenFabrics device.\n") == "");
  CHECK(after("2 nodes, 16 cores each\n1 more process has sent help message\n") == "");
  CHECK(digest(osu_bw + "2 nodes, 16 cores each\n") == digest(osu_bw));
  CHECK(digest(osu_bw + "Ring me on\n12 34\n") == digest(osu_bw));
  CHECK(contains(digest(osu_bw + "8192 2600.12[n1:77] closed\n"), "8192=2.6e+09"));
  CHECK(after("[n1:77] Signal: Segmentation fault (11)\n") == "incomplete-run");
  CHECK(after("slurmstepd: error: *** JOB 7 CANCELLED AT 2024-05-01 DUE TO TIME LIMIT ***\n") ==
        "incomplete-run");
  CHECK(alarms(parse_tables("# OSU MPI Latency Test v7.1\n# Size Latency (us) Validation\n"
                            "1 1.00 Pass\n2 1.00 Fail\n")
                   .findings) == "validation-failed");
}

TEST_CASE("the path is guessed from the command line, else from latency") {
  const auto path = [](const std::string& before) {
    return parse_tables(before + osu_bw).series.back().tags.get("path");
  };
  CHECK(path("") == "");
  CHECK(path("$ mpirun -np 2 -H a,a ./osu_bw\n") == "intra");
  CHECK(path("$ mpirun -np 2 --host a:1,b:1 ./osu_bw\n") == "inter");
  CHECK(path("$ srun -N2 -n2 ./osu_bw\n") == "inter");
  CHECK(path("$ srun -N 2 -n 64 ./osu_bw\n") == "");
  CHECK(path("# OSU MPI Latency Test v5.0\n# Size Latency (us)\n1 0.25\n") == "intra");
}

TEST_CASE("a table's description is a guess, and says so") {
  const auto first = [](const std::string& input) {
    return parse_tables(input).series.at(0).description;
  };
  const pt::Description osu = first("$ srun -N2 -n2 ./osu_bw\n" + osu_bw);
  CHECK(osu.tool == "OSU");
  CHECK(osu.bound_by == pt::BoundBy::communication);
  CHECK(osu.operation_guessed_from == "its name");
  CHECK(osu.path == pt::MessagePath::inter);
  CHECK(osu.path_guessed_from == "its command line");

  const auto imb = [&](const std::string& benchmark) {
    return first("# Benchmarking " + benchmark + "\n#bytes #repetitions t[usec]\n8 1000 2.00\n")
        .operation;
  };
  CHECK(imb("Multi-PingPong") == pt::Operation::point_to_point);
  CHECK(imb("Iallreduce") == pt::Operation::collective);
  CHECK(imb("Reduce_scatter") == pt::Operation::personalised);
  CHECK(imb("Window") == pt::Operation::unknown);
}

TEST_CASE("a heading is never overruled") {
  for (const char* heading :
       {"time (min)", "Time [min]", "time in min", "minutes", "wall time (mins)"})
    CHECK(digest(std::string("nodes,") + heading + "\n1,80\n2,42\n") == "time s 1=4800 2=2520");
  CHECK(digest("nodes,time\n1,2 h\n2,70 min\n") == "time s 1=7200 2=4200");
  CHECK(contains(digest("size,time (min),time (max)\n8,1,2\n16,3,4\n"), "8=1e-06"));
  CHECK(contains(digest("size,time (cycles)\n8,100\n16,120\n"), "'cycles' is not a known unit"));
  CHECK(contains(digest("ranks,speed (ns/day)\n1,10\n2,19\n"), "'ns/day' is not a known unit"));
  CHECK(contains(digest("nodes,time\n1,80\n2,42\n"), "nothing gives the unit of 'time'"));
  CHECK(digest("nodes,time\n1,80\n2,42\n", "s") == "time s 1=80 2=42");
  for (const char* heading : {"CPUs steps", "atoms,steps", "cores against steps", "N | count"}) {
    CAPTURE(std::string(heading));
    CHECK(contains(digest(heading + std::string("\n1 100\n2 101\n4 103\n8 104\n2048 120\n")),
                   "line "));
  }
  CHECK(contains(digest("0 9.1 2.0\n1 2.1 9.2\n2 2.2 2.3\n3 2.0 2.1\n"),
                 "what the first column holds"));
  CHECK(parse_tables("size,GFLOP/s\n512,30\n1024,40\n").series.at(0).x == "size");
}

TEST_CASE("a summary row is no point, and a quoted line break loses no row") {
  const std::string head = "host,size,time (us)\n";
  const std::string both = "latency s 8=1e-06 16=2e-06";
  for (const char* label : {"Total", "Grand total", "AVERAGE", "**Sum**"})
    CHECK(digest(head + "a,8,1\na,16,2\n" + label + ",24,3\n") == both);
  CHECK(
      contains(digest(head + "a,8,1\ntotal,8,5\na,16,2\ntotal,16,6\n"), "total latency s 8=5e-06"));
  CHECK(digest(head + "\"a\r\n\"\"b\"\"\nc\",8,1\na,16,2\n") == both);
  CHECK(digest("size,\"time\n(us)\",note\n8,1,\"slow\n9,9\"\n16,2,\n") == both);
  CHECK(contains(digest(head + "\"a\nb\",8,1\na,16,x\n"), "line 4"));
  CHECK(digest("\"He wrote:\n" + osu_bw + "and no more.\"\n") == digest(osu_bw));
}

TEST_CASE("a remark or an operation makes no summary row, and a summary row gets a note") {
  for (const std::string remark : {"max nodes", "max", "min size", "avg of 3", "total", "Sum"}) {
    CAPTURE(remark);
    const std::string all = "time s 1=840 2=420 8=400";
    CHECK(digest("nodes,time (s),comment\n1,840,\n2,420,\n8,400," + remark + '\n') == all);
    CHECK(digest("comment,nodes,time (s)\nok,1,840\nok,2,420\n" + remark + ",8,400\n") == all);
  }
  const std::string prod = "op,bytes,time (us)\nprod,8,1\nprod,64,2\n";
  CHECK(contains(digest(prod + "sum,8,3\nsum,16,4\nsum,64,5\n"), "8=3e-06 16=4e-06 64=5e-06"));
  CHECK(contains(digest(prod + "max,64,7\n"), "max latency s 64=7e-06"));
  CHECK(parse_tables(prod + "max,64,7\n").findings.empty());
  for (const std::string& input :
       {prod + "Max,64,2\n", std::string("bytes,time (us),note\n8,1,\n64,2,\n72,3,Total\n")}) {
    CHECK(digest(input) == "latency s 8=1e-06 64=2e-06");
    CHECK(find(parse_tables(input).findings, "not-shown"));
  }
}

TEST_CASE("(min) is a minimum only beside another statistic of the same thing") {
  for (const std::string other :
       {"Max RSS (GB)", "Maxwell solver (s)", "Max time (min)", "RSS (max)"})
    CHECK(contains(digest("Nodes,Time (min)," + other + "\n1,84,10\n2,42,6\n"), "1=5040 2=2520"));
  for (const std::string other : {"Time (mean)", "time [avg]", "Time average"})
    CHECK(digest("Size,Time (min)," + other + "\n1,1.5,2\n2,1.5,3\n") ==
          "latency s 1=2e-06 2=3e-06");
}

TEST_CASE("a name in brackets is no unit, and a datatype makes no nccl-tests") {
  CHECK(digest("Size,Latency (IB),Latency (TCP)\n1,1.5,15\n") ==
        "latency ib s 1=1.5e-06; latency tcp s 1=1.5e-05");
  CHECK(
      contains(digest("Size,Latency (old),Latency (new)\n1,1.5,15\n"), "latency new s 1=1.5e-05"));
  CHECK(contains(digest("Size,Latency (cycles),Latency (ticks)\n1,150,15\n"), "not a known unit"));
  for (const std::string type : {"fp64", "double", "half"}) {
    CHECK(digest("Threads,N,precision,GFLOP/s\n1,4096," + type + ",40\n2,4096," + type + ",79\n") ==
          "rate flop/s 1=4e+10 2=7.9e+10");
  }
}

TEST_CASE("a ditto mark stands for the cell above") {
  const std::string all = "latency s 8=1e-06 16=2e-06 32=2e-06 64=3e-06";
  CHECK(digest("size\ttime (us)\thost\n8\t1\ta\n16\t2\t\"\n32\t2\t\"\n64\t3\t\"\n") == all);
  CHECK(digest("host\tsize\ttime (us)\na\t8\t1\n\"\t16\t2\n\"\t32\t\"\n\"\t64\t3\n") == all);
  CHECK(digest("size,time (us),host\n8,1,a\n16,2,\",\"\n32,\"\"\"\",a\n64,3,\"\nb\"\n") == all);
}

TEST_CASE("OSU 7.2 names its datatypes under the header") {
  const pt::Report report = parse_tables(
      "\\# OSU MPI Latency Test v7.2\n\\# Size    Latency (us)\n\\# Datatype: MPI\\_CHAR.\n1048576 "
      "1.00\n4194304 2.00\n"
      "# Datatype: MPI_INT.\n1048576 3.00\n4194304 4.00\n");
  REQUIRE(report.series.size() == 2);
  CHECK(report.series[1].tags.get("mode") == "mpi_int");
  CHECK(report.findings.empty());
}

TEST_CASE("IMB's memory cap is no fault, but its time limit is") {
  const std::string table =
      "# Benchmarking Alltoall\n#bytes #repetitions t[usec]\n8 1000 2.00\n16 ";
  const pt::Findings capped = parse_tables(table + "out-of-mem.; needed X= 2 GB\n").findings;
  CHECK(find(capped, "incomplete-run"));
  CHECK(alarms(capped) == "");
  CHECK(alarms(parse_tables(table + "time-out.; Time limit is over\n").findings) ==
        "incomplete-run");
  CHECK(alarms(parse_tables(table + "out-of-mem.;\nSegmentation fault\n").findings) ==
        "incomplete-run");
}
