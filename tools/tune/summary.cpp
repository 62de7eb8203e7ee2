#include "tune/summary.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/report/text.hpp"
#include "support/format.hpp"
#include "tune/candidates.hpp"
#include "tune/catalogue/tuning.hpp"

namespace pintick::tools::tune {
namespace {

constexpr std::size_t max_listed = 6;
constexpr double bar_columns = 20;
// The cheapest may have had one launch, and launches of one candidate differ by about this much.
constexpr double min_saving = 0.05;

std::string format_gain(const Gain& gain) {
  return tools::format("{:.2f} times as fast (95% interval {:.2f} to {:.2f})", gain.value, gain.low,
                       gain.high);
}

Finding make_verdict(const Search& search, const Tuning& tuning, const Candidate& leader) {
  const std::string baseline = format_candidate(tuning.candidates.front());
  const std::string name = format_candidate(leader);
  if (name == baseline) {
    return catalogue::NoGain::note("No better than what you have: nothing that was tried beat " +
                                   baseline + '.');
  }
  if (!tuning.gain) {
    return catalogue::FasterLaunch::note(
        tools::format("{} was the fastest, but its gain is not confirmed: {} has no fresh launches "
                      "to compare it with.",
                      name, baseline));
  }
  const std::string evidence =
      tools::format(" in {} fresh launches of each, it was {}.",
                    search.count_confirmation_launches(), format_gain(*tuning.gain));
  if (tuning.best && is_same_launch(*tuning.best, leader))
    return catalogue::FasterLaunch::note(tools::format("{} beats {}:{}", name, baseline, evidence));
  return catalogue::NoGain::note(
      tools::format("No better than what you have ({}). The search was led by {}, but{}", baseline,
                    name, evidence));
}

Point make_ranking_point(const CandidateState& state, std::size_t position) {
  const auto range = std::minmax_element(state.seconds.begin(), state.seconds.end());
  Point point{static_cast<double>(position), std::exp(state.log_seconds), *range.first,
              *range.second, format_candidate(state.candidate)};
  point.value = std::clamp(point.value, point.low, point.high);
  point.samples = state.seconds.size();
  point.interval = state.seconds.size() > 1 ? IntervalKind::range : IntervalKind::none;
  point.metrics.edit().cores = state.candidate.cores;
  point.metrics.edit().core_hours = point.value * state.candidate.cores / 3600;
  return point;
}

Findings diagnose_failures(const std::vector<CandidateState>& ranking) {
  Findings found;
  for (const TrialStatus status :
       {TrialStatus::refused, TrialStatus::different, TrialStatus::crashed,
        TrialStatus::out_of_memory, TrialStatus::unmeasured, TrialStatus::capped}) {
    std::vector<std::string> failures;
    for (const CandidateState& state : ranking) {
      if (!state.failure || state.failure->status != status) continue;
      failures.push_back(tools::format("{} ({}; see {})", format_candidate(state.candidate),
                                       state.failure->reason, state.failure->log));
    }
    if (failures.empty()) continue;
    found.push_back(catalogue::FailedTrial::warning_if(
        status != TrialStatus::capped, "Cannot win: " + join_truncated(failures) + '.',
        status == TrialStatus::different    ? "If the difference is harmless, raise --tolerance."
        : status == TrialStatus::unmeasured ? "Choose other --steps, or time whole runs."
                                            : ""));
  }
  return found;
}

Finding make_cheapest_finding(const Series& ranking, const Candidate& best,
                              const Candidate& cheapest) {
  const auto point = [&](const Candidate& candidate) {
    return *std::ranges::find_if(
        ranking.points, [&](const Point& p) { return p.label == format_candidate(candidate); });
  };
  const double hours = point(cheapest).metrics->core_hours.value_or(0);
  const std::string start = tools::format("The cheapest is {}, at {} core-hours",
                                          format_candidate(cheapest), text::rounded(hours));
  if (is_same_launch(best, cheapest)) return catalogue::Cheapest::note(start + '.');
  const double saving = 1 - hours / point(best).metrics->core_hours.value_or(0);
  if (saving < min_saving) {
    return catalogue::Cheapest::note(
        tools::format("{}, but {} costs about the same.", start, format_candidate(best)));
  }
  return catalogue::Cheapest::note(
      tools::format("{}: {} less than {}, in {:.2f} times the time.", start, text::percent(saving),
                    format_candidate(best), point(cheapest).value / point(best).value),
      "It saves nothing where whole nodes are charged.");
}

std::string format_ranking_table(const Series& ranking, const Tuning& tuning) {
  double longest = 0;
  for (const Point& point : ranking.points) longest = std::fmax(longest, point.value);
  const std::string baseline =
      tuning.candidates.empty() ? "" : format_candidate(tuning.candidates.front());
  const auto label = [&](const std::string& name) {
    return name == baseline ? name + " (baseline)" : name;
  };
  text::Table table({"ranks x threads", "", "time", "launches", "core-hours", ""}, 2);
  for (const Point& point : ranking.points) {
    const double share = std::fmax(0, std::fmin(point.value / longest, 1));
    table.add({label(point.label),
               std::string(static_cast<std::size_t>(std::lround(bar_columns * share)), '#'),
               text::seconds(point.value), std::to_string(point.samples.value_or(1)),
               text::rounded(point.metrics->core_hours.value_or(0)),
               point.metrics->tied.value_or(0) > 0 ? "tie" : ""});
  }
  // A candidate that was tried again is listed once, and a time replaces its failures.
  std::set<std::string> listed;
  for (const Point& point : ranking.points) listed.insert(point.label);
  for (const Trial& trial : tuning.trials) {
    const std::string candidate = format_candidate(trial.candidate);
    if (trial.status != TrialStatus::done && listed.insert(candidate).second)
      table.add({label(candidate), name(trial.status)});
  }
  return table.str();
}

}  // namespace

std::string join_truncated(std::vector<std::string> items) {
  const std::size_t count = items.size();
  if (count <= max_listed) return text::join(items, ", ");
  items.resize(max_listed);
  return tools::format("{} and {} more", text::join(items, ", "), count - max_listed);
}

Report make_search_report(const Search& search, bool finished) {
  const Tuning tuning = search.result();
  const std::vector<CandidateState> ranking = search.ranking();
  Series series{ranking_name, "run", "s"};
  series.description.tool = "pintick";
  std::vector<std::string> ties;
  std::size_t untried = 0;
  for (const CandidateState& state : ranking) {
    if (state.seconds.empty() && !state.failure) ++untried;
    if (!state.can_win()) continue;
    series.points.push_back(make_ranking_point(state, series.points.size() + 1));
    if (!search.is_tied(ranking.front(), state)) continue;
    ties.push_back(series.points.back().label);
    series.points.back().metrics.edit().tied = 1;
  }
  if (ties.size() == 1) series.points.front().metrics.edit().tied = 0;

  Report report;
  if (tuning.leader) report.findings.push_back(make_verdict(search, tuning, *tuning.leader));
  if (ties.size() > 1) {
    report.findings.push_back(catalogue::Tie::note(
        "The search could not tell these apart: " + join_truncated(ties) + '.'));
  }
  if (tuning.best && tuning.cheapest)
    report.findings.push_back(make_cheapest_finding(series, *tuning.best, *tuning.cheapest));
  report.add(diagnose_failures(ranking));
  if (!finished) {
    report.findings.push_back(catalogue::IncompleteRun::warning_if(
        untried > 0 || !tuning.gain,
        "The search stopped early, after " + text::count(tuning.trials.size(), "trial") +
            (untried > 0 ? ", with " + text::count(untried, "candidate") + " not tried." : "."),
        "Run the same command again, and it goes on from here."));
  }
  report.series = {series};
  report.tuning = tuning;
  return report;
}

std::string format_tuning(const Report& report) {
  const Tuning tuning = report.tuning.value_or(Tuning());
  std::string out;
  for (const Series& series : report.series) {
    if (series.name != ranking_name) continue;
    out += tools::format("{}\n{}\n",
                         text::wrap(report.about.title + ", timing " + report.about.timed, "  "),
                         format_ranking_table(series, tuning));
  }
  Report findings;
  findings.findings = report.findings;
  out += to_text(findings);
  if (tuning.command.empty()) return out;
  out +=
      !report.about.inputs.empty()
          ? '\n' + text::wrap(
                       "In the job script, with the input as in " + report.about.inputs + ':', "  ")
          : "\nIn the job script:\n";
  return tools::format("{}  {}\n", out, text::printable(tuning.command));
}

}  // namespace pintick::tools::tune
