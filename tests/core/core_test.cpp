#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "pintick/base/pack.hpp"
#include "pintick/base/random.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/report/csv.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/output.hpp"
#include "support/support.hpp"

using namespace pintick;
using support::contains;
using support::error_of;

namespace {

Report sample_report() {
  Report report;
  report.about.set("title", "a \"title\"\n");
  report.placement.push_back({0, 1, "=cmd()", {1, 2, 3}, "GPU-1"});
  report.series.push_back({"bandwidth", "bytes", "B/s", {{524288, 6.8e8, 6.7e8, 6.9e8}}});
  report.regions.push_back({{"scf", "f,ft"}, 40, 2, {0.9, 1.0, 1.1}});
  report.findings.push_back({"bandwidth-cliff", Severity::warning, "seen", "next"});
  return report;
}

std::string first_line(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

}  // namespace

TEST_CASE("a CPU list keeps its order, and a set sorts it") {
  CHECK(parse_cpu_list("3, 1,8-10") == std::vector<int>{3, 1, 8, 9, 10});
  CHECK(CpuSet::parse("0-7:2,3,3").str() == "0,2-4,6");
}

TEST_CASE("a malformed CPU list names the invalid part") {
  for (const std::string part : {"x", "", "4-2", "-1", "1-", "0-3:0", "2:2", "99999999999999"}) {
    CHECK(contains(error_of([&] { parse_cpu_list("0," + part); }), ": '" + part + "' "));
  }
  CHECK(contains(error_of([] { parse_cpu_list("0-60000,0-60000"); }), "too long"));
}

TEST_CASE("CPU sets obey set algebra and survive printing") {
  base_detail::Random random(7);
  for (int trial = 0; trial < 100; ++trial) {
    CpuSet a;
    CpuSet b;
    for (int i = 0; i < 30; ++i) (i % 2 ? a : b).insert(1000 + static_cast<int>(random.below(50)));
    CHECK(CpuSet::parse(a.str()) == a);
    CHECK(((a - b) | (a & b)) == a);
    CHECK((a | b).size() + (a & b).size() == a.size() + b.size());
    CHECK((a | b).contains(b));
  }
}

TEST_CASE("quantities get three digits and the right prefix") {
  CHECK(text::seconds(1.444e-6) == "1.44 us");
  CHECK(text::seconds(0.99999e-3) == "1.00 ms");
  CHECK(text::quantity(42.31e9, "flop/s") == "42.3 GFLOP/s");
  CHECK(text::quantity(2.5e6, "cells/s") == "2.50 M cells/s");
  CHECK(text::bytes(524288) == "512 KiB");
  CHECK(text::parse_bytes("4MiB") == 4194304);
  CHECK(contains(error_of([] { text::parse_bytes("-4"); }), "'-4'"));
  CHECK(contains(error_of([] { text::parse_bytes("99999999999999999999T"); }), "past"));
}

TEST_CASE("names are escaped for terminals, shells, CSV and JSON") {
  CHECK(text::valid_utf8("\xC2\xB5s \xC0\xAF") == "\xC2\xB5s \xEF\xBF\xBD\xEF\xBF\xBD");
  CHECK(text::printable("a\x1b[2J\n") == "a?[2J?");
  CHECK(text::shell_word("a'; rm") == "'a'\\''; rm'");
  const std::string csv = to_csv(sample_report());
  CHECK(contains(csv, "thread,'=cmd(),thread 1,rank,0,,,,,\"cpus=1-3; gpu=GPU-1\"\n"));
  CHECK(contains(csv, "region,\"scf/f,ft\",,calls,40,s,1,0.9,1.1,"));
  CHECK(contains(to_json(sample_report()), R"("title": "a \"title\"\u000a")"));
}

TEST_CASE("valid_utf8 replaces surrogates, values past U+10FFFF and truncated sequences") {
  for (const char* bytes : {"\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"})
    CHECK(text::valid_utf8(bytes).starts_with("\xEF\xBF\xBD"));
}

TEST_CASE("exact prints the digits that read back to the same double") {
  CHECK(text::exact(0.1) == "0.1");
  CHECK(text::exact(0.1 + 0.2) == "0.30000000000000004");
  CHECK(text::exact(1e-7) == "1e-07");
  CHECK(text::exact(100000) == "100000");
}

TEST_CASE("a record survives packing") {
  const std::string bytes = base_detail::pack(sample_report());
  CHECK(to_json(base_detail::unpack<Report>(bytes.data())) == to_json(sample_report()));
}

TEST_CASE("a failed write leaves the old file intact") {
  const std::string path = "core_test_result.txt";
  write_file(path, "good");
  rlimit old{};
  getrlimit(RLIMIT_FSIZE, &old);
  const rlimit tiny{8, old.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  const std::string error = error_of([&] { write_file(path, std::string(100, 'x')); });
  setrlimit(RLIMIT_FSIZE, &old);
  CHECK(contains(error, "cannot write"));
  CHECK(first_line(path) == "good");
  write_file(path, "better");
  CHECK(first_line(path) == "better");
  std::remove(path.c_str());
}
