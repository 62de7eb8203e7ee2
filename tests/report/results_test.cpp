// Our own files: reading them, describing the older ones, joining them and showing them.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "html/page.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/csv.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/text.hpp"
#include "plot/terminal.hpp"
#include "study/compare.hpp"
#include "study/diagnose.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using pt::tools::diagnose;
using pt::tools::parse;
using support::alarms;
using support::contains;
using support::error_of;

namespace {

std::string read_source_file(const std::string& path) {
  const char* source = std::getenv("PINTICK_SOURCE");  // Set by ctest.
  std::ostringstream content;
  content << std::ifstream(std::string(source ? source : ".") + "/tests/" + path).rdbuf();
  REQUIRE_MESSAGE(!content.str().empty(), "run this from the root of the source tree");
  return content.str();
}

// Saved by version 0.1.0, and never regenerated.
std::string fixture() { return read_source_file("report/pintick-1.json"); }

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(contains(text, from));
  for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string list_values(const pt::Report& report) {
  std::string values;
  for (const pt::Series& series : report.series) {
    for (const pt::Point& point : series.points) values += pt::text::exact(point.value) + ' ';
  }
  return values;
}

pt::Findings diagnose_run(const std::string& content, const pt::tools::ReadOptions& options = {},
                          const pt::ExpectedRate& expected = {}) {
  return diagnose({{"file", parse(content, options)}}, expected, !options.path.empty()).findings;
}

// Files as release 0f3d611 wrote them, with no description. `fields` go into the series.
std::string older_file(const std::string& name, const std::string& fields,
                       const std::string& beside = "") {
  return R"({"format": "pintick/1", )" + beside + R"("series": [{"name": ")" + name + "\", " +
         fields + "}]}";
}
const std::string cliff = R"("x": "bytes", "unit": "B/s", "points": [{"x": 1024, "value": 9e8},
  {"x": 2048, "value": 1e9}, {"x": 4096, "value": 4e8}, {"x": 8192, "value": 4e8}])";
const std::string cliff_table = "Size,Bandwidth (MB/s)\n1024,900\n2048,1000\n4096,500\n8192,510\n";

// One size sweep for each count of ranks, of which the last is five times slower.
std::string older_scaling_break(const std::string& name) {
  std::string all;
  for (const int ranks : {4, 8, 16}) {
    all += pt::text::format(R"(%s{"name": "%s", "x": "bytes", "unit": "s", "tags": {"ranks": "%d"},
                                  "points": [{"x": 8, "value": %de-6}]})",
                            all.empty() ? "" : ",", name.c_str(), ranks, ranks == 16 ? 50 : 10);
  }
  return R"({"format": "pintick/1", "series": [)" + all + "]}";
}

// A launch on one host, with a figure in each of the places that can grow.
pt::Report make_job_profile(const std::string& job, double seconds) {
  pt::Report report;
  report.launch = {"./app -n 3", "2026-01-02T03:04:05Z", job, "slurm", 4, 2, {{"mpi", "new"}}};
  report.regions.push_back({{"scf"}, 8, 4, {seconds, seconds, seconds}});
  report.regions[0].metrics.set("io_seconds", {0, seconds / 2, seconds});
  report.profile.emplace().ranks.push_back({0, "host" + job, seconds, 1e6, {{"cpu_seconds", 7}}});
  return report;
}

}  // namespace

TEST_CASE("a result reads back as it was written, also from among a job's log lines") {
  for (const pt::Report& report :
       {parse(fixture()), parse(cliff_table), make_job_profile("7", 2)}) {
    const std::string json = pt::to_json(report);
    CHECK(pt::to_json(parse(json)) == json);
    CHECK(pt::to_json(parse("WARNING: 2 ports unused\n" + json + "Job 7 ended\n")) == json);
  }
  const pt::Report report = parse(fixture());
  CHECK(list_values(parse(pt::to_csv(report))) == list_values(report));
}

TEST_CASE("a bad file is refused with its cause") {
  std::string many_fields;
  for (int i = 0; i < 300; ++i) many_fields += '"' + std::to_string(i) + R"(": "", )";
  const std::pair<std::string, const char*> cases[] = {
      {"", "is empty"},
      {"Dear all, my 64 ranks are 2 times slower than 32.\n", "no table was found"},
      {R"({"format": "pintick/2", "series": 7})", "'pintick/2'"},
      {R"({"format": "pintick/2", "series": 7})", "use a newer pintick"},
      {R"({"series": []})", "no \"format\""},
      {fixture().substr(0, 900), "cut short"},
      {R"({"format": "pintick/1",})", "malformed"},
      {std::string(1000000, '['), "nested deeper"},
      {replaced(fixture(), "\"value\": 9974860132.5842018", R"("value": "3")"),
       "series[0].points[1].value should be a number"},
      {replaced(fixture(), R"("unit": "B/s", )", ""), "series[0].unit is missing"},
      {{'\xff', '\xfe', '1', '\0', ' ', '\0'}, "UTF-16"},
      {R"({"about": {)" + many_fields + R"("last": ""}})", "limit of 256 fields"},
  };
  for (const auto& bad : cases) {
    const std::string error = error_of([&] { parse(bad.first); });
    CHECK_MESSAGE(contains(error, bad.second), error);
  }
  const auto reading = [](const std::string& file) {
    return error_of([&] { pt::tools::FileReader().read(file); });
  };
  CHECK(contains(reading("absent.txt"), "cannot read absent.txt: No such file"));
  CHECK(contains(reading("."), "Is a directory"));
}

TEST_CASE("a name that is no benchmark's does not change an older file's verdict") {
  for (const char* name : {"transfer", "stream", "copy"}) {
    CHECK(alarms(diagnose_run(older_file(name, cliff))) == "bandwidth-cliff");
  }
  for (const char* name : {"orbital reduce", "band reduce", "mapping", "halo reduce"}) {
    CHECK(alarms(diagnose_run(older_scaling_break(name))) == "scaling-break");
  }
  for (const char* name : {"halo", "HaloExchange", "SendRecv"}) {
    CHECK(alarms(diagnose_run(older_scaling_break(name))) == "");
  }
}

TEST_CASE("a table against ranks is a collective's, unless its heading names another operation") {
  const auto judged = [](const std::string& heading) {
    return alarms(diagnose_run("ranks," + heading + " (us)\n2,10\n4,42\n8,45\n16,48\n"));
  };
  CHECK(judged("allreduce") == "scaling-break");
  CHECK(judged("time") == "scaling-break");
  CHECK(judged("alltoall") == "");
}

TEST_CASE("CSV keeps a description, so the name plays no part") {
  for (const char* name : {"transfer", "stream"}) {
    for (const auto bound_by : {pt::BoundBy::memory, pt::BoundBy::communication}) {
      pt::Report report = parse(older_file(name, R"("tags": {"a": "b"}, )" + cliff));
      report.series.at(0).description.bound_by = bound_by;
      const std::string csv = pt::to_csv(report);
      CHECK(pt::to_csv(parse(csv)) == csv);
      CHECK(alarms(diagnose_run(csv)) ==
            (bound_by == pt::BoundBy::memory ? "" : "bandwidth-cliff"));
    }
  }
}

TEST_CASE("an older sweep over the caches stays quiet") {
  CHECK(alarms(diagnose_run(older_file("a", R"("tags": {"path": "memory"}, )" + cliff))) == "");
  const std::string loops = R"("measurements": [{"name": "body", "time": {}}], )";
  CHECK(alarms(diagnose_run(older_file("copy", cliff, loops))) == "");
  CHECK(alarms(diagnose_run(older_file("transfer", cliff, loops))) == "bandwidth-cliff");
}

TEST_CASE("a saved description is never guessed over") {
  const auto read = [](const std::string& description) {
    return parse(older_file("alltoall", "\"description\": " + description + ", " + cliff))
        .series.at(0)
        .description;
  };
  CHECK(read("{}").operation == pt::Operation::unknown);
  CHECK(read(R"({"operation": "local"})").operation == pt::Operation::local);
  CHECK(read(R"({"operation": "local"})").operation_guessed_from == "");
}

TEST_CASE("an older point's interval is named only where the file shows what it is") {
  const std::string points = R"("x": "bytes", "unit": "s", "points": [{"x": 1, "value": 2},
    {"x": 2, "value": 2, "low": 1, "high": 3},
    {"x": 4, "value": 2, "low": 1, "high": 3, "confidence": 0.95}])";
  const std::vector<pt::Point> read = parse(older_file("a", points)).series.at(0).points;
  CHECK(read.at(0).interval == pt::IntervalKind::none);
  CHECK(read.at(1).interval == pt::IntervalKind::unknown);
  CHECK(read.at(2).interval == pt::IntervalKind::median);
}

TEST_CASE("a stated path replaces the guess, and the verdict that was saved with it") {
  const pt::Report guessed = parse("$ mpirun -np 2 -H a,b ./osu_bw\n" + cliff_table);
  CHECK(guessed.series.at(0).description.path_guessed_from == "its command line");
  const std::string saved = pt::to_json(diagnose({{"file", guessed}}));
  CHECK(alarms(diagnose_run(saved)) == "bandwidth-cliff");
  CHECK(alarms(diagnose_run(saved, {"intra"})) == "");
  const pt::Description stated = pt::described(parse(saved, {"intra"}).series.at(0));
  CHECK(stated.path == pt::MessagePath::intra);
  CHECK(stated.path_guessed_from == "");
}

TEST_CASE("an expected rate is checked, or a note says that it was not") {
  using pt::tools::parse_rate;
  CHECK(alarms(diagnose_run(cliff_table, {"intra"}, parse_rate("10 Gb/s"))) == "below-expected");
  CHECK(alarms(diagnose_run(cliff_table, {"intra"}, parse_rate("1 Gb/s"))) == "");
  CHECK(contains(error_of([] { parse_rate("100"); }), "write it like 12GB/s"));
  const auto unused = [](const std::string& name, const std::string& tags = "") {
    const std::string time =
        tags + R"("x": "bytes", "unit": "s", "points": [{"x": 8, "value": 1}])";
    return support::find(diagnose_run(older_file(name, time), {}, {1e9}), "not-checked") != nullptr;
  };
  CHECK(unused("allreduce"));
  CHECK(!unused("latency"));
  CHECK(!unused("mine", R"("tags": {"path": "inter"}, )"));
}

TEST_CASE("joined files keep their descriptions, launches and figures") {
  const pt::Report all = diagnose({{"table", parse(cliff_table)},
                                   {"first", make_job_profile("7", 2)},
                                   {"second", make_job_profile("8", 4)}});
  CHECK(all.series.at(0).description.operation == pt::Operation::point_to_point);
  CHECK(all.regions.at(0).metrics.get("io_seconds").mean == 1);
  CHECK(all.profile.value_or(pt::Profile{}).ranks.at(0).metrics.get("cpu_seconds") == 7);
  CHECK(all.launches.at(1).regions.at(0).metrics.get("io_seconds").mean == 2);
  CHECK(all.launch.value_or(pt::LaunchRecord{}).job_id == "7");
  const std::string launch =
      ": 2026-01-02T03:04:05Z, ranks 4, threads 2, launcher slurm, job 7, mpi=new: ./app -n 3";
  const std::string launches = "first" + launch + "\nsecond" + replaced(launch, "job 7", "job 8");
  CHECK(all.about.get("launches") == launches);
  CHECK(diagnose({{"all", all}, {"table", parse(cliff_table)}}).about.get("launches") == launches);
  CHECK(contains(pt::tools::to_html(make_job_profile("7", 2)), "launch" + launch));
}

TEST_CASE("a comparison keeps both sides' launches and figures") {
  const pt::Report both =
      pt::tools::compare_results({"a", make_job_profile("7", 2)}, {"b", make_job_profile("8", 4)})
          .report;
  CHECK(contains(both.about.get("launches"), "job 7"));
  CHECK(contains(both.about.get("launches"), "job 8"));
  const pt::Metrics& metrics = both.series.at(0).points.at(0).metrics;
  CHECK(metrics.get("before_io_seconds") == 1);
  CHECK(metrics.get("io_seconds") == 2);
  const pt::Finding* hosts = support::find(both.findings, "new-hosts");
  CHECK((hosts && hosts->hosts == std::vector<std::string>{"host8"}));
}

TEST_CASE("names stay text in a page, a spreadsheet and a terminal") {
  const std::string name = "=1+1,\"<img src=x>'$(touch made)\x1B[2J";
  const std::string in_json = R"("=1+1,\"<img src=x>'$(touch made)\u001b[2J")";
  std::string json = fixture();
  for (const char* plain : {"\"node1\"", "\"fft\"", "\"step\"", "\"Nothing to do.\""}) {
    json = replaced(json, plain, in_json);
  }
  pt::Report report = parse(json);
  CHECK(parse(pt::to_json(report)).regions.at(1).path.at(1) == name);
  report.about = {{"title", name}, {"verdict", name}, {"exclude", name}};
  report.launch = {name, name, name, name, 1, {}, {{name, name}}};
  report.layouts.at(0).hosts = {name};
  for (pt::ThreadPlace& place : report.placement) place.host = name;
  report.findings.push_back({"slow-host", pt::Severity::warning, name, name, name, {name}});
  const std::vector<pt::Point> curve = report.series.at(0).points;
  report.series[0].name = name;
  report.series[0].tags.set("mode", name);
  report.series.push_back({"axis", name, "s", curve});
  report.series.push_back({"unit", "bytes", name, curve});
  report.series.push_back({name, "host", "B/s", {{0, 1, 1, 1, name}, {1, 2, 2, 2, "other"}}});

  const pt::tools::Differences both = pt::tools::compare_results({name, report}, {name, report});
  CHECK(!contains(pt::tools::format_differences(both), "\x1B"));
  for (const pt::Report& shown : {diagnose({{name, report}}), both.report}) {
    const std::string html = pt::tools::to_html(shown);
    const std::string csv = pt::to_csv(shown);
    CHECK(!contains(html + csv + pt::to_text(shown) + pt::tools::render_terminal_plots(shown),
                    "\x1B"));
    CHECK(contains(html, "&quot;&lt;img src=x&gt;&#39;"));
    CHECK(!contains(html, "<img"));
    CHECK(contains(csv, ",\"'=1+1,\"\"<img"));
    for (const char* formula : {",=1", ",\"=1", "\n=1", "\n\"=1"}) CHECK(!contains(csv, formula));
  }
}
