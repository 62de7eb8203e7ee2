// What the page needs no browser for: short host names, and finding the rules' subjects again.
#include <cmath>
#include <random>
#include <set>

#include "html/host_names.hpp"
#include "html/page.hpp"
#include "pintick/base/text.hpp"
#include "pintick/rules/curves.hpp"
#include "pintick/rules/profile/imbalance.hpp"
#include "profiles/rules/slow_blas.hpp"
#include "profiles/rules/thread_use.hpp"
#include "support/support.hpp"

namespace {

using pintick::tools::html::Names;

Names make_labels(const Names& hosts) {
  namespace html = pintick::tools::html;
  return html::remove_common_affixes(html::remove_domain(hosts), 14);
}

// The names of the rows that a warning marks.
Names count_marked_rows(const pintick::Report& report) {
  const std::string page = pintick::tools::to_html(report);
  const std::string start = "<tr class=\"blamed\"><td";
  Names names;
  for (auto at = page.find(start); at != std::string::npos; at = page.find(start, at + 1)) {
    const std::size_t from = page.find('>', at + start.size()) + 1;
    names.push_back(page.substr(from, page.find(" <a", from) - from));
  }
  return names;
}

bool page_contains(const pintick::Report& report, const std::string& words) {
  return support::contains(pintick::tools::to_html(report), words);
}

pintick::Finding warning(const std::string& id, const std::string& message, const Names& hosts) {
  pintick::Finding finding;
  finding.id = id;
  finding.severity = pintick::Severity::warning;
  finding.message = message;
  finding.hosts = hosts;
  return finding;
}

// Each outline in a grid of three hosts, as its rows and its columns: "1/012" is the second row.
Names outlines(const pintick::Report& report) {
  const std::string page = pintick::tools::to_html(report);
  const auto number = [&](const std::string& after, std::size_t from) {
    return std::stod(page.substr(page.find(after, from) + after.size(), 16));
  };
  const double margin = number("translate(", page.find("class=\"heat\""));
  const double cell = number("scale(", page.find("class=\"heat\""));
  const std::string mark = "class=\"outline\"";
  Names found;
  for (auto at = page.find(mark); at != std::string::npos; at = page.find(mark, at + 1)) {
    const auto span = [&](const char* start, const char* length) {
      const auto cells = [&](const char* name, double less) {
        return static_cast<std::size_t>(
            std::lround((number(name, page.rfind('<', at)) - less) / cell));
      };
      return std::string("012").substr(cells(start, margin), cells(length, 0));
    };
    found.push_back(span("y=\"", "height=\"") + '/' + span("x=\"", "width=\""));
  }
  return found;
}

}  // namespace

TEST_CASE("host names lose only what they have in common") {
  CHECK(make_labels({"n1.hpc.example.org", "n2.hpc.example.org"}) == Names{"n1", "n2"});
  CHECK(make_labels({"n1.a.example.org", "n1.b.example.org"}) == Names{"n1.a", "n1.b"});
  CHECK(make_labels({"10.0.0.1", "11.0.0.1"}) == Names{"10.0.0.1", "11.0.0.1"});
  CHECK(make_labels({"gpu-partition-node101", "gpu-partition-node102"}) ==
        Names{"…ition-node101", "…ition-node102"});
  CHECK(make_labels({"r1-compute-partition", "r2-compute-partition"}) ==
        Names{"r1-compute-pa…", "r2-compute-pa…"});

  std::mt19937 random(1);
  const char* pieces[] = {"node", "1", "20", ".", "-partition", "é", ".example.org"};
  for (int round = 0; round < 500; ++round) {
    const auto word = [&] {
      std::string out;
      for (auto count = random() % 5; count > 0; --count) out += pieces[random() % 7];
      return out;
    };
    const std::string start = word();
    const std::string end = word();
    std::set<std::string> hosts;
    for (int i = 0; i < 4; ++i) hosts.insert(start + word() + end);
    const Names labels = make_labels({hosts.begin(), hosts.end()});
    CHECK(std::set<std::string>(labels.begin(), labels.end()).size() == hosts.size());
    for (const std::string& label : labels) CHECK(pintick::text::valid_utf8(label) == label);
  }
}

TEST_CASE("the page marks what the profile's rules blame, and nothing beside it") {
  namespace rules = pintick::rules_detail;
  pintick::Report report;
  pintick::Profile& profile = report.profile.emplace();
  profile.run = {{}, 2, 2, {10, 10, 10}, {}, {10, 10, 10}};
  profile.split = {{"program_seconds", 20}};
  profile.ranks = {{1, "a.example.org", 10}, {11, "b.example.org", 10}};
  profile.ranks[0].cpu_seconds = 10;
  profile.parallel_regions = {{"solve", "app", 1, 2, 12, 6}, {"solve_more", "app", 1, 2, 1, 0}};
  profile.gemm = {{"dgemm", "NN", 8, 8, 80, 1, 9, 1e9, 1, 1}, {"dgemm", "NN", 8, 8, 8, 1, 1, 1e9}};
  report.regions = {{{"step"}, 2, 2, {9, 9, 9}, {}, {9, 9, 9}},
                    {{"step", "fft"}, 2, 2, {2, 5, 8}, {}, {2, 5, 8}},
                    {{"fft"}, 2, 2, {1, 1, 1}, {}, {1, 1, 1}}};
  report.regions[1].busiest_rank = 11;
  report.regions[1].busiest_host = "b.example.org";
  CHECK(count_marked_rows(report).empty());

  report.findings = rules::diagnose_imbalance(report);
  CHECK(count_marked_rows(report) == Names{"11 on b", "fft"});
  CHECK(support::contains(pintick::tools::to_html(report), "rank 11 on b works longest"));
  // Another file's finding is not about the profile that is shown.
  report.about.set("profile of", "shown.json");
  CHECK(count_marked_rows(report).empty());
  report.about = {};
  report.findings = rules::thread_imbalance(profile);
  CHECK(count_marked_rows(report) == Names{"solve"});
  report.findings = rules::slow_blas(profile);
  CHECK(count_marked_rows(report) == Names{"dgemm NN 8x8x80"});
}

TEST_CASE("only the links that are slow are outlined") {
  pintick::Report report;
  report.links = {
      {"a", "b", 0, 1e9, 1e9, 1e9}, {"a", "c", 0, 1e9, 1e9, 1e9}, {"b", "c", 0, 1e9, 1e9, 1e9}};
  const auto outlined = [&](const std::string& ways, const Names& hosts) {
    report.findings = {warning("slow-link", "Slow: " + ways + " against the usual.", hosts)};
    return outlines(report);
  };
  CHECK(outlined("1 MB/s when it sends", {"b"}) == Names{"1/012"});
  CHECK(outlined("1 MB/s when it receives", {"b"}) == Names{"012/1"});
  CHECK(outlined("1 MB/s from c to a", {"a", "c"}) == Names{"2/0"});
  CHECK(outlined("1 MB/s from a to c and 1 MB/s from c to a", {"a", "c"}) == Names{"0/2", "2/0"});
}

TEST_CASE("a slow host is marked only in its own file and probe") {
  pintick::Report report;
  const auto add = [&](const char* probe, const char* file, double rate) {
    report.series.push_back(
        {probe,
         "host",
         "B/s",
         {{0, rate, 0, 0, "a"}, {1, 100, 0, 0, "b"}, {2, 100, 0, 0, "c"}, {3, 0, 0, 0, "d"}},
         {{"slot", "socket 0"}, {"file", file}}});
  };
  add("dgemm", "monday", 50);
  add("triad", "monday", 90);
  add("dgemm", "friday", 100);
  report.findings = {
      warning("slow-host", "monday: a is slow: dgemm on socket 0 reaches 50.", {"a"})};
  CHECK(count_marked_rows(report) == Names{"a"});
  // The host without a value is no part of the median.
  CHECK(page_contains(report, "-50.0%"));
}

TEST_CASE("a profile's page claims nothing that the profile does not hold") {
  pintick::Report report;
  pintick::Profile& profile = report.profile.emplace();
  profile.ranks = {{0, "a", 10}, {1, "a", 10}};
  profile.ranks[0].mpi_seconds = profile.ranks[1].mpi_seconds = 4;
  CHECK_FALSE(page_contains(report, "besides waiting"));
  profile.ranks[0].waiting_seconds = 1;
  CHECK(page_contains(report, "besides waiting"));

  for (int to = 1; to <= 6; ++to) profile.traffic.push_back({0, to, 1, 8});
  CHECK_FALSE(page_contains(report, "or not kept"));
  for (int rank = 2; rank < 6000; ++rank) profile.ranks.push_back({rank, "a", 10});
  CHECK(page_contains(report, "or not kept"));
  profile = {};

  report.regions = {{{"step"}, 1, 1, {9, 9, 9}, {}, {9, 9, 9}}};
  CHECK_FALSE(page_contains(report, "<th>min</th>"));
  report.regions[0].ranks = 2;
  CHECK(page_contains(report, "<th>min</th>"));
}

TEST_CASE("a CPU is called forbidden only if all of the job's CPUs are known") {
  pintick::Report report;
  pintick::Layout& layout = report.layouts.emplace_back();
  layout.hosts = {"a"};
  for (int cpu = 0; cpu < 4; ++cpu) layout.cpus.push_back({cpu, cpu, 0, 0, 0});
  pintick::ThreadPlace& thread = report.placement.emplace_back();
  pintick::Process& process = report.processes.emplace_back();
  thread.host = "a";
  thread.cpus = process.launch_mask = pintick::CpuSet(std::vector<int>{0});
  process.job_cpus = 1;
  CHECK(page_contains(report, "CPU 1: not allowed"));
  process.job_cpus = 2;
  CHECK(page_contains(report, "CPU 1: perhaps another"));
}

TEST_CASE("a survey is named as one, and its fit links to the curve against ranks") {
  pintick::Report report;
  report.about.kind = pintick::records_detail::ReportKind::survey;
  report.series = {
      {"barrier", "ranks", "s", {{2, 1e-6}, {4, 2e-6}, {8, 3e-6}, {16, 4e-6}, {32, 5e-6}}}};
  report.findings = pintick::diagnose_curves(report);
  REQUIRE(support::find(report.findings, "scaling-fit") != nullptr);
  CHECK(page_contains(report, "\">barrier: time against ranks</a>"));
  CHECK(page_contains(report, "<h1>pintick doctor</h1>"));
}
