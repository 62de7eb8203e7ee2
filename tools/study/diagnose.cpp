#include "study/diagnose.hpp"

#include <cmath>
#include <cstdlib>
#include <map>
#include <tuple>

#include "import/text/unit.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/catalogue/reading.hpp"
#include "study/merge.hpp"
#include "study/repeated_runs.hpp"

namespace pintick::tools {
namespace {

// A saved finding stays as it was written, unless the rules now know more than they did then.
void add_curve_findings(Report& report, const ExpectedRate& expected, bool has_new_evidence) {
  const auto key = [](const Finding& f, int series) {
    return std::make_tuple(f.id, f.at && std::isfinite(*f.at) ? *f.at : -1, series);
  };
  std::map<std::tuple<std::string, double, int>, std::size_t> saved;
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    saved.emplace(key(report.findings[i], report.findings[i].series.value_or(-1)), i);
  }
  Findings found = diagnose_curves(report, expected);
  for (const Findings& more : {diagnose_repeated_runs(report), curve_levels(report)})
    found.insert(found.end(), more.begin(), more.end());
  for (const Finding& finding : found) {
    // A survey has weighed its own curves against measurements that the rules cannot see.
    if (!report.about.verdict.empty() && !has_new_evidence &&
        finding.id != catalogue::BelowExpected::id)
      continue;
    auto old = saved.find(key(finding, finding.series.value_or(-1)));
    if (old == saved.end()) old = saved.find(key(finding, -1));
    if (old == saved.end()) {
      report.findings.push_back(finding);
    } else if (has_new_evidence || finding.id == catalogue::BelowExpected::id) {
      report.findings[old->second] = finding;
      saved.erase(old);
    }
  }
}

void note_unused_rate(Report& report, const ExpectedRate& expected) {
  if (expected.value == 0) return;
  // The rules alone know which curves they check, and each of those misses this rate.
  const ExpectedRate unreachable{1e30, expected.unit};
  if (diagnose_curves(report, unreachable).size() > diagnose_curves(report).size()) return;
  report.findings.push_back(catalogue::NotChecked::note(
      "No curve here is in " + expected.unit + ", so --expect was not used.",
      "Give it a result that holds such a rate."));
}

}  // namespace

ExpectedRate parse_rate(const std::string& word) {
  char* end = nullptr;
  const double number = std::strtod(word.c_str(), &end);
  const std::string suffix = text::trim(end);
  const read::Unit unit = suffix.empty() ? read::Unit{read::Kind::rate} : read::parse_unit(suffix);
  // No link is this slow, so the unit was forgotten.
  const bool bare = suffix.empty() && number < 1e6;
  const double value = number * unit.scale;
  if (!(value > 0 && std::isfinite(value)) || bare || unit.is_ambiguous ||
      (unit.kind != read::Kind::rate && unit.kind != read::Kind::flops)) {
    throw Error("--expect " + text::quoted(word) +
                " is not a rate with a clear unit; write it like 12GB/s, 100Gb/s or 760GFLOP/s");
  }
  return {value, read::get_si_name(unit.kind)};
}

Findings collect_findings(const Report& report) {
  Findings findings = report.findings;
  const Findings curves = diagnose_curves(report);
  findings.insert(findings.end(), curves.begin(), curves.end());
  return findings;
}

Report diagnose(std::vector<Input> inputs, const ExpectedRate& expected, bool path_stated) {
  const bool has_new_evidence = inputs.size() > 1 || path_stated;
  Report report = merge(std::move(inputs));
  note_unused_rate(report, expected);
  add_curve_findings(report, expected, has_new_evidence);
  return report;
}

}  // namespace pintick::tools
