#include <cstdlib>

#include "pintick/base/read_file.hpp"
#include "pintick/report/csv.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/output.hpp"
#include "pintick/rules/measurement/out_of_time.hpp"
#include "pintick/stats/summary.hpp"
#include "pintick/topology/plan.hpp"
#include "support/support.hpp"

using namespace pintick;
using support::contains;

namespace {

// Samples of 1, 2, 3... seconds.
Result result_of(int samples) {
  std::vector<double> seconds;
  for (int i = 1; i <= samples; ++i) seconds.push_back(i);
  return {"body", summarise(seconds), Bytes{6}};
}

Report curve_of(const std::vector<int>& sample_counts) {
  Report report;
  report.series.push_back({"curve", "bytes", "s"});
  for (const int samples : sample_counts) {
    report.series[0].points.push_back(result_of(samples).time_point(samples));
  }
  return report;
}

}  // namespace

TEST_CASE("a table states the confidence that its intervals have") {
  CHECK(contains(to_text(curve_of({6, 50})), "95% interval"));
  CHECK(contains(to_text(curve_of({3, 3})), "75% interval"));
  const std::string mixed = to_text(curve_of({1, 3, 6}));
  CHECK_FALSE(contains(mixed, "% interval"));
  CHECK(contains(mixed, " -\n"));
  CHECK(contains(mixed, "1.00 s to 3.00 s (75%)"));
  CHECK(contains(mixed, "1.00 s to 6.00 s (95%)"));

  Report unstated;
  unstated.series.push_back({"curve", "bytes", "s", {{1, 2, 1, 3}}});
  CHECK(contains(to_text(unstated), "1.00 s to 3.00 s"));
  CHECK_FALSE(contains(to_text(unstated), "%"));
}

TEST_CASE("files, comparisons and findings state it too") {
  CHECK(contains(to_json(curve_of({3})), R"("high": 3, "confidence": 0.75)"));
  CHECK(contains(to_csv(curve_of({3})), "\nconfidence,curve,,bytes,3,,0.75,,,\n"));
  CHECK_FALSE(contains(to_csv(curve_of({6})), "confidence"));
  const Result three = result_of(3);
  CHECK(contains(to_text(Comparison{three, three, three.time}),
                 "Too few samples to tell body from body: 2.00x (75% interval 1.00 to 3.00)"));
  CHECK(contains(rules_detail::make_out_of_time_finding(three, 1).message,
                 "(75% interval 1.00 s to 3.00 s)"));
  const Result one = result_of(1);
  CHECK_FALSE(contains(to_text(Comparison{one, one, one.time}), "interval"));
  CHECK_FALSE(contains(rules_detail::make_out_of_time_finding(one, 1).message, "interval"));
}

TEST_CASE("infinity and NaN are written as missing") {
  for (const char* word : {"inf", "-inf", "nan"}) {
    const double value = std::strtod(word, nullptr);
    Report report;
    report.series.push_back({"curve", "bytes", "s", {{1, value, value, value}}});
    report.series[0].points[0].metrics.set("busy_share", value);
    CHECK(contains(to_json(report), R"("value": null, "low": null, "high": null)"));
    CHECK(contains(to_csv(report), "point,curve,,bytes,1,s,,,,\n"));
    CHECK(contains(to_text(report), "1 B     -           -\n"));
  }
}

TEST_CASE("whatever makes a report can be printed and saved") {
  Plan plan;
  plan.placement.push_back({0, 0, "host", {3}});
  const auto check = [](const auto& record) {
    const Report report = to_report(record);
    CHECK(to_text(record) == to_text(report));
    CHECK(to_csv(record) == to_csv(report));
    save(record, "output_test.json");
    CHECK(contains(base_detail::read_file("output_test.json"), "\"command\""));
    CHECK(to_json(record) == to_json(report));
    std::FILE* stream = std::fopen("output_test.json", "w");
    REQUIRE(stream != nullptr);
    print(record, stream);
    std::fclose(stream);
    CHECK(base_detail::read_file("output_test.json") == to_text(report));
    std::remove("output_test.json");
  };
  check(plan);
  check(result_of(6));
  check(Comparison{result_of(6), result_of(7), result_of(6).time});
}

TEST_CASE("save appends to a file that is open for writing, and replaces it once it is closed") {
  const std::string path = "output_test.log";
  const std::string report = to_text(result_of(6));
  std::remove(path.c_str());
  std::FILE* log = std::fopen(path.c_str(), "a");
  REQUIRE(log != nullptr);
  std::fputs("before\n", log);
  std::fflush(log);
  save(result_of(6), path);
  std::fputs("after\n", log);
  std::fclose(log);
  CHECK(base_detail::read_file(path) == "before\n" + report + "after\n");
  std::remove(path.c_str());

  save(result_of(7), path);
  save(result_of(6), path);
  CHECK(base_detail::read_file(path) == report);
  std::remove(path.c_str());
}

namespace own {
template <class T>
int save(const T&, const std::string&) {
  return 1;
}
template <class T>
int to_json(const T&) {
  return 2;
}

TEST_CASE("a program's own generic save and to_json are still the ones that it calls") {
  CHECK(save(Plan{}, std::string("unused")) == 1);
  CHECK(to_json(Result{}) == 2);
}
}  // namespace own

TEST_CASE("saving a page names the command that makes one") {
  CHECK(contains(support::error_of([] { save(result_of(6), "a.html"); }),
                 "pintick report FILE.json --output a.html"));
  CHECK(base_detail::read_file("a.html").empty());
}

TEST_CASE("the short ways to a report's text give what to_text gives") {
  Result result = result_of(6);
  CHECK(report_detail::format_single_result(result) == to_text(to_report(result)));
  result.findings.push_back(rules_detail::make_out_of_time_finding(result, 1));
  result.placement.push_back({0, 0, "host", CpuSet{1}});
  CHECK(report_detail::format_single_result(result) == to_text(to_report(result)));
}

TEST_CASE("a region's further figures follow the others in its CSV row") {
  Report report;
  report.regions.push_back({{"solve"}, 4, 2});
  report.regions[0].slowest_host = "n1";
  report.regions[0].metrics.set("cpu_seconds", {1, 2, 3});
  CHECK(contains(to_csv(report),
                 "slowest_host=n1; cpu_seconds_min=1; cpu_seconds_mean=2; cpu_seconds_max=3\"\n"));
}

TEST_CASE("a command in a finding's advice stays on one line, so that it can be pasted") {
  const auto shown = [](const std::string& advice) {
    Report report;
    report.findings.push_back({"slow-blas", Severity::warning, "Slow.", advice});
    return to_text(report);
  };
  const std::string command =
      "`pintick bench zgemm --size 128x256x381 --trans CN --blas '/opt/my  own "
      "blas/libblas.so.3.1'`";
  const std::string filler(60, 'x');
  CHECK(contains(shown("Run " + command + ", then " + filler),
                 "  try: Run\n    " + command + ",\n    then " + filler + '\n'));
  const std::string too_long = '`' + filler + ' ' + filler + '`';
  CHECK(contains(shown(too_long), too_long));
  // A lone backtick begins no command.
  CHECK(contains(shown('`' + filler + ' ' + filler), filler + "\n    " + filler));
}
