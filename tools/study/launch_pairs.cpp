#include "study/launch_pairs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/catalogue/run.hpp"
#include "study/compare_call_paths.hpp"
#include "study/compare_profiles.hpp"
#include "support/format.hpp"

namespace pintick::tools::compare {
namespace {

// Workloads of one name, and then those that are each the last of their program: a changed argument
// may be what is to be judged. A side's only one is set against the other's, whatever they are.
std::map<std::size_t, std::size_t> pair_workloads(const std::vector<Workload>& a,
                                                  const std::vector<Workload>& b) {
  if (a.size() == 1 && b.size() == 1) return {{0, 0}};
  std::map<std::size_t, std::size_t> pairs;
  std::set<std::size_t> taken;
  for (const bool by_name : {true, false}) {
    const auto key = [&](const Workload& one) { return by_name ? one.name() : one.program; };
    std::map<std::string, std::pair<std::vector<std::size_t>, std::vector<std::size_t>>> alike;
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (!pairs.contains(i)) alike[key(a[i])].first.push_back(i);
    }
    for (std::size_t i = 0; i < b.size(); ++i) {
      if (!taken.contains(i)) alike[key(b[i])].second.push_back(i);
    }
    for (const auto& entry : alike) {
      const auto& [of_a, of_b] = entry.second;
      if (of_a.size() != 1 || of_b.size() != 1) continue;
      pairs[of_a[0]] = of_b[0];
      taken.insert(of_b[0]);
    }
  }
  return pairs;
}

// `name` is empty if there is no other pair.
std::string compare_sets(const LaunchSet& a, const LaunchSet& b, const std::string& name,
                         Report& out) {
  const ProfileComparison both(a, b);
  out.series.push_back(both.series());
  if (!name.empty()) out.series.back().tags.mode = name;
  Findings findings = both.findings();
  findings.append_range(diagnose_call_path(a, b, findings));
  for (Finding finding : findings) {
    if (!name.empty()) finding.message = tools::format("On {}: {}", name, finding.message);
    out.findings.push_back(finding);
  }
  return (name.empty() ? "" : "\nOn " + text::printable(name)) + both.table();
}

// A launch that failed is left out of the times, and must not go unseen.
Findings diagnose_unfinished_launches(const SideLaunches& side,
                                      const std::set<const Report*>& compared, bool later) {
  const std::vector<const Report*>& all = side.launches.all();
  const auto count = std::ranges::count_if(all, [&](const Report* launch) {
    return !is_finished(*launch) && !compared.contains(launch);
  });
  if (count == 0) return {};
  return {catalogue::IncompleteRun::warning_if(
      later,
      tools::format("Left out as unfinished: {} of the {} launches of {}.", count, all.size(),
                    later ? "B" : "A"),
      "See which with pintick report.")};
}

}  // namespace

SideLaunches::SideLaunches(const Input& input)
    : profiles(extract_profiles(input)),
      launches(profiles),
      workloads(group_workloads(launches.all())) {
  for (const Workload& workload : workloads) sets.push_back(group_launch_sets(workload.launches));
}

std::size_t SideLaunches::set_count() const {
  std::size_t count = 0;
  for (const std::vector<LaunchSet>& some : sets) count += some.size();
  return count;
}

std::string compare_launches(const SideLaunches& a, const SideLaunches& b, Report& out) {
  const bool one_each = a.set_count() == 1 && b.set_count() == 1;
  const bool one_workload = a.workloads.size() == 1 && b.workloads.size() == 1;
  std::string tables;
  std::size_t pairs = 0;
  std::set<const Report*> compared;
  for (const auto& [of_a, of_b] : pair_workloads(a.workloads, b.workloads)) {
    const std::string workload = one_workload ? "" : ", " + b.workloads[of_b].name();
    for (const LaunchSet& before : a.sets[of_a]) {
      for (const LaunchSet& after : b.sets[of_b]) {
        if (!one_each && !before.is_counterpart(after)) continue;
        ++pairs;
        tables += compare_sets(before, after, one_each ? "" : after.name() + workload, out);
        compared.insert(before.launches.begin(), before.launches.end());
        compared.insert(after.launches.begin(), after.launches.end());
      }
    }
  }
  if (pairs == 0) {
    throw Error(
        "the two sides hold launches of several commands or layouts, and none in common; join only"
        " repeats for each side, or give all to pintick report. Commands count as one if launched"
        " with the same PINTICK_TAGS=problem=NAME");
  }
  if (pairs < std::max(a.set_count(), b.set_count())) {
    out.findings.push_back(catalogue::NotCompared::note(
        tools::format("{} of A and {} of B have no counterpart{}",
                      text::count(a.set_count() - pairs, "layout"), b.set_count() - pairs,
                      one_workload ? "." : " with the same command."),
        "See them with pintick report."));
  }
  // A's unfinished launches are left out, unless it has no other.
  const auto has_finished = [](const Report* launch) { return is_finished(*launch); };
  out.about.unfinished = !std::ranges::all_of(b.launches.all(), has_finished) ||
                         !std::ranges::all_of(compared, has_finished);
  out.add(diagnose_unfinished_launches(a, compared, false));
  out.add(diagnose_unfinished_launches(b, compared, true));
  return tables;
}

}  // namespace pintick::tools::compare
