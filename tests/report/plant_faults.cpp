// plant_faults FILE...: how many runs get a warning, and how often a fault that is planted into the
// others is found. Prints "name count total" lines.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "pintick/base/random.hpp"
#include "pintick/base/text.hpp"
#include "pintick/rules/curves/remedies.hpp"
#include "study/diagnose.hpp"

namespace pt = pintick;

namespace {

struct Fault {
  double first;  // The sizes that it slows.
  double last;
  double factor;
  double added_seconds;
};

// Slows the first run of the file, in its times and in its rates.
pt::Report inject_fault(pt::Report report, const Fault& fault) {
  const pt::Series run = report.series.front();
  for (std::size_t i = 0; i < std::min<std::size_t>(2, report.series.size()); ++i) {
    pt::Series& series = report.series[i];
    if (i > 0 && series.unit == run.unit) break;
    for (pt::Point& point : series.points) {
      if (point.x < fault.first || point.x > fault.last) continue;
      const auto slowed = [&](double seconds) {
        return seconds * fault.factor + fault.added_seconds;
      };
      point.value =
          series.unit == "s" ? slowed(point.value) : point.x / slowed(point.x / point.value);
      point.low = point.high = point.value;
      for (const char* name : {"min_seconds", "max_seconds"}) {
        if (point.metrics.has(name)) point.metrics.set(name, slowed(point.metrics.get(name)));
      }
    }
  }
  return report;
}

// None starts at the last size. A cliff starts from 64 KiB, where a rate has a plateau to leave,
// and a stall where it is ten times a message's own time.
Fault make_random_fault(const std::string& kind, const pt::Series& run,
                        pt::base_detail::Random& random) {
  constexpr double stall = 0.02;
  std::vector<double> sizes;
  for (std::size_t i = 0; i + 1 < run.points.size(); ++i) {
    const pt::Point& point = run.points[i];
    const double seconds = run.unit == "s" ? point.value : point.x / point.value;
    if (point.x >= (kind == "cliff" ? 65536 : 16) && (kind != "stall" || seconds < stall / 10))
      sizes.push_back(point.x);
  }
  if (sizes.empty()) return {};
  const double first =
      sizes[static_cast<std::size_t>(random.uniform() * static_cast<double>(sizes.size()))];
  if (kind == "cliff") return {first, INFINITY, 2 + 2 * random.uniform(), 0};
  if (kind == "jump") return {first, INFINITY, 10 + 10 * random.uniform(), 0};
  return {first, first * std::exp2(std::floor(3 * random.uniform())), 1, stall};
}

// Elsewhere a cliff of this depth is ordinary, and only a note.
bool measures_one_link(const pt::Series& run) {
  const pt::Description what = pt::described(run);
  return (what.operation == pt::Operation::ping_pong ||
          what.operation == pt::Operation::point_to_point) &&
         what.path != pt::MessagePath::intra && !pt::rules_detail::partners_share_nodes(run);
}

bool warns(const pt::Finding& finding) { return finding.severity != pt::Severity::note; }

// A note that sees the fault, but takes it for ordinary.
bool dismisses(const pt::Finding& finding) {
  return pt::text::starts_with(finding.advice, "Nothing");
}

// What is said anew of the sizes where the fault begins.
pt::Findings diagnose_input(const Fault& fault, const pt::Report& healthy) {
  const pt::Findings before = pt::diagnose_curves(healthy);
  pt::Findings found;
  for (const pt::Finding& finding : pt::diagnose_curves(inject_fault(healthy, fault))) {
    const bool old = std::any_of(before.begin(), before.end(), [&](const pt::Finding& other) {
      return other.message == finding.message;
    });
    const double at = finding.at.value_or(0);
    if (!old && at >= fault.first / 2 && at <= 4 * fault.first) found.push_back(finding);
  }
  return found;
}

}  // namespace

int main(int argc, char** argv) {
  std::map<std::string, std::pair<int, int>> counts;
  const auto count = [&](const std::string& name, bool yes) {
    counts[name].first += yes ? 1 : 0;
    ++counts[name].second;
  };
  pt::base_detail::Random random(1);
  for (int i = 1; i < argc; ++i) {
    const pt::Report report = pt::tools::diagnose({pt::tools::FileReader().read(argv[i])});
    const bool warned = std::any_of(report.findings.begin(), report.findings.end(), warns);
    count("warned", warned);
    if (warned || report.series.empty()) continue;
    for (const std::string kind : {"cliff", "jump", "stall"}) {
      const Fault fault = make_random_fault(kind, report.series.front(), random);
      if (fault.first == 0) continue;
      const pt::Findings found = diagnose_input(fault, report);
      count(kind + "-found", !found.empty());
      count(kind + "-warned", std::any_of(found.begin(), found.end(), warns));
      count(kind + "-dismissed",
            !found.empty() && std::all_of(found.begin(), found.end(), dismisses));
      if (kind == "cliff" && measures_one_link(report.series.front()))
        count("link-cliff-warned", std::any_of(found.begin(), found.end(), warns));
      if (found.empty())
        std::fprintf(stderr, "missed a %s of %.1fx at %.0f B in %s\n", kind.c_str(), fault.factor,
                     fault.first, argv[i]);
    }
  }
  for (const auto& [name, counted] : counts)
    std::printf("%s %d %d\n", name.c_str(), counted.first, counted.second);
  return 0;
}
