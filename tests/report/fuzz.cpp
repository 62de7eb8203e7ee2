// libFuzzer's entry to the parsers. The variable PARSER picks one. An Error is a good answer; any
// other exception, a sanitizer's report or a broken invariant is a bug.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "import/import.hpp"
#include "import/reader.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/named_policy.hpp"
#include "pintick/placement/plan.hpp"
#include "pintick/rules/curves.hpp"

namespace pt = pintick;

namespace {

void require(bool invariant) {
  if (!invariant) std::abort();
}

void fuzz_table(const std::string& input) {
  const auto& csv_reader = pt::tools::read::csv_reader;
  const pt::Report report =
      csv_reader.matches(input) ? csv_reader.parse(input, {}) : pt::tools::parse_tables(input);
  for (const pt::Series& series : report.series) require(!series.points.empty());
  for (const pt::ThreadPlace& place : report.placement)
    require(place.rank >= 0 && place.thread >= 0);
  for (const pt::Finding& level : pt::curve_levels(report))
    require(level.severity == pt::Severity::note);
  for (const pt::Finding& finding : pt::diagnose_curves(report, {1e9})) {
    require(!finding.message.empty());
    require(static_cast<std::size_t>(finding.series.value_or(0)) < report.series.size());
  }
}

void fuzz_cpu_list(const std::string& input) {
  const pt::CpuSet cpus = pt::CpuSet::parse(input);
  require(pt::CpuSet::parse(cpus.str()) == cpus);
}

// A policy's name, and after a newline a subset.
void fuzz_policy(const std::string& input) {
  pt::Machine machine;
  for (int id = 0; id < 16; ++id) {
    machine.cpus.push_back({id, id / 2, id / 4, id / 8, id / 8});
    machine.allowed.insert(id);
  }
  machine.cpuset = machine.allowed;
  const auto lines = pt::text::split(input + '\n', '\n');
  const pt::Plan plan =
      pt::plan(machine, pt::subset(pt::NamedPolicy(lines[0]), lines[1]), pt::Threads{3});
  for (const pt::ThreadPlace& place : plan.placement) {
    require(!place.cpus.empty() && machine.allowed.contains(place.cpus));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const parser = std::getenv("PARSER");
  const char letter = parser ? parser[0] : 't';
  const std::string input(data, data + size);
  try {
    (letter == 'c' ? fuzz_cpu_list : letter == 'p' ? fuzz_policy : fuzz_table)(input);
  } catch (const pt::Error& error) {
    require(*error.what() != '\0');
  }
  return 0;
}
