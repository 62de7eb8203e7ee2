// Typed tables of a program's time or rate get the verdict of a scaling study.
#include "studies.hpp"

using namespace studies;

TEST_CASE("a table that follows Amdahl's law gives back its serial fraction") {
  const pt::Report report = reported("ranks,time (s)\n1,100\n2,55\n4,32.5\n8,21.25\n16,15.625\n");
  const pt::Metrics& last = report.series.at(0).points.at(4).metrics;
  CHECK(last.get("speedup") == doctest::Approx(6.4));
  CHECK(last.get("efficiency_share") == doctest::Approx(0.4));
  CHECK(last.get("serial_share") == doctest::Approx(0.1));
  CHECK(found(report, "scaling").at == 8);
  CHECK(found(report, "stopped-scaling").at == 16);
  CHECK(pt::to_json(reported(pt::to_json(report))) == pt::to_json(report));
}

TEST_CASE("times and rates against any count get the same verdict, in the table's own words") {
  const std::pair<const char*, const char*> tables[] = {
      {"4 nodes", "Nodes;Time (s)\n1;80,5\n2;41,0\n4;22,5\n8;30,0\n"},
      {"4 cores", "Timings of May\n\ncores  time (ms)\n8  30\n4  22.5\n2  41\n1  80.5\n"},
      {"4 threads", "|Threads|GFlop/s|\n|-|-|\n|1|10|\n|2|19.6|\n|4|35.8|\n|8|26.8|\n"},
      {"4 nodes",
       "Nodes,Cores,Time (s),Speedup\n1,128,80.5,1\n2,256,41,2\n4,512,22.5,3.6\n8,1024,30,2.7\n"},
      {"4 cores", "ranks threads time(s)\n1 1 80.5\n2 1 41\n2 2 22.5\n1 4 70\n4 2 30\n"},
      {"4 ranks", "MPI ranks\tns/day\n1\t10\n2\t19.6\n4\t35.8\n8\t26.8\n"},
      {"4 nodes", "nodes,cores,time\n,,s\n1,8,80.5\n2,16,41\n4,32,22.5\n8,64,30\n"},
      {"4 ranks", "np,seconds\n1,80\n1,81\n2,41\n4,22.5\n4,22.6\n8,30\n"}};
  for (const auto& table : tables) {
    CAPTURE(std::string(table.second));
    const pt::Report report = reported(table.second);
    CHECK(alarms(report.findings) == "stopped-scaling");
    CHECK(found(report, "stopped-scaling").at == 8);
    CHECK(contains(words(report), std::string("worth paying for is ") + table.first));
  }
  CHECK(contains(support::error_of([] { parse("nodes,cores,time (s)\n1,4,8\n2,8,fast\n"); }),
                 "line 3"));
  CHECK(
      contains(support::error_of([] { parse("ranks,ns/day\n1,about 3\n2,5\n4,9\n"); }), "about 3"));
  CHECK(contains(support::error_of([] { parse("nodes,cores,time\n1,4,8\n2,8,5\n"); }),
                 "with a unit"));
  const std::string table = "nodes,cores,time (s)\n1,4,8\n2,8,5\n";
  CHECK(contains(support::error_of([&] { parse(table + table); }), "line 4: a second table"));
}

TEST_CASE("good scaling, weak scaling, full memory and a collective raise no scaling warning") {
  CHECK(found(reported("nodes,time (s)\n1,80\n2,42\n4,23\n"), "stopped-scaling").id == "");
  const std::string level = "nodes,time (s)\n1,80\n2,81\n4,83\n8,86\n";
  CHECK(alarms(reported(level).findings) == "");
  CHECK(found(reported("Weak scaling\n" + level), "scaling").at == 8);
  CHECK(alarms(reported("threads,GB/s\n1,10\n2,19\n4,22\n8,22\n").findings) == "");
  CHECK(found(reported("nodes,time (us)\n2,1.44\n4,3.51\n8,5.53\n16,7.29\n"), "scaling").id == "");
  CHECK(found(reported("nodes,time (us)\n16,20\n32,35\n64,55\n128,12\n"), "scaling").id == "");
}

TEST_CASE("only a title that says so makes scaling weak") {
  const std::string table = "\nnodes,time (s)\n1,100\n2,95\n4,94\n8,96\n";
  for (const char* title : {"# after tweaking NCORE", "Weak lensing", "Strong, not weak scaling"})
    CHECK_MESSAGE(found(reported(title + table), "scaling").at == 1, std::string(title));
  for (const char* title : {"# weak", "WEAK-SCALING of May", "scaling: weak"})
    CHECK_MESSAGE(found(reported(title + table), "scaling").at == 8, std::string(title));
}

TEST_CASE("layouts of the same cores are ranked, and counts per node make sizes") {
  for (const std::string table :
       {"nodes,ranks per node,threads,time (s)\n4,128,1,100\n4,64,2,98\n4,32,4,105\n4,16,8,130\n",
        "Nodes;PPN;OMP threads;ns/day\n4;128;1;10\n4;64;2;11\n4;32;4;9\n",
        "ranks,threads,time (s)\n512,1,100\n256,2,98\n128,4,105\n"}) {
    CAPTURE(table);
    const pt::Report report = reported(table);
    CHECK(alarms(report.findings) == "");
    CHECK(contains(found(report, "scaling").message, "on 256 ranks x 2 threads."));
    CHECK(pt::to_json(reported(pt::to_json(report))) == pt::to_json(report));
  }
  const pt::Report more_threads =
      reported("nodes,tasks/node,threads,time (s)\n4,16,1,100\n4,16,2,52\n4,16,4,70\n");
  CHECK(found(more_threads, "stopped-scaling").at == 256);
  CHECK(found(reported("cores per node,nodes,time (s)\n32,1,100\n64,1,52\n128,1,30\n"), "scaling")
            .at == 128);
}

TEST_CASE("the whole run gets the verdict and its parts none, but rival columns get one each") {
  for (const std::string table :
       {"nodes,cores,time (s),MPI time (s)\n1,128,100,1\n2,256,51,2\n4,512,27,3\n",
        "nodes,cores,FFT (s),total (s)\n1,128,0.001,100\n2,256,0.02,51\n4,512,0.3,27\n",
        "nodes,wall time (s),FFT (s)\n1,100,1\n2,51,2\n4,27,3\n",
        "nodes,solve (s),comm (s)\n1,100,0.001\n2,51,0.02\n4,27,0.3\n"}) {
    CAPTURE(table);
    const pt::Report report = reported(table);
    CHECK((report.series.size() == 2 && report.findings.size() == 1));
    CHECK(found(report, "scaling").at == 4);
  }
  const pt::Report contenders =
      reported("nodes,MPICH (s),Open MPI (s)\n1,100,100\n2,51,52\n4,27,80\n");
  CHECK(found(contenders, "stopped-scaling").series == 1);
  CHECK(contenders.findings.size() == 3);
}
