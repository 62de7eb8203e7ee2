#include "study/study.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "pintick/base/text.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "pintick/catalogue/run.hpp"
#include "plot/plot.hpp"
#include "study/compare_profiles.hpp"
#include "study/launch_set.hpp"
#include "study/rank_files.hpp"
#include "study/scaling.hpp"
#include "study/workload.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

constexpr const char* summary_benchmark = "launches";
// A table of the regions over repeated launches leaves out those below this share of the run.
constexpr double listed_region_share = 0.01;

// The launches of one program on one problem.
struct Study {
  std::string name;  // Empty if it is the only one.
  std::vector<const Report*> launches;
};

std::string get_directory(const Report& launch) {
  const std::string file = launch.about.file;
  return file.substr(0, file.rfind('/') + 1);
}

// Directories that each hold several sizes are separate studies, such as those of two MPI
// libraries.
std::vector<Study> split_by_directory(const Study& study) {
  std::map<std::string, Study> directories;
  for (const Report* launch : study.launches) {
    const std::string directory = get_directory(*launch);
    directories.try_emplace(directory, Study{directory.empty() ? "./" : directory, {}})
        .first->second.launches.push_back(launch);
  }
  std::vector<Study> apart;
  for (const auto& directory : directories) {
    const std::vector<LaunchSet> sets = group_launch_sets(directory.second.launches);
    if (directories.size() == 1 || sets.front().has_same_size(sets.back())) return {study};
    apart.push_back(directory.second);
  }
  return apart;
}

std::vector<Study> list_studies(const std::vector<Workload>& workloads) {
  std::vector<Study> studies;
  for (const Workload& workload : workloads) {
    const Study whole{workloads.size() == 1 ? "" : workload.name(), workload.launches};
    for (const Study& study : split_by_directory(whole)) studies.push_back(study);
  }
  return studies;
}

// Arguments may differ and still mean one problem, which only the user knows.
Findings diagnose_different_problems(const std::vector<Workload>& workloads) {
  std::map<std::string, const Workload*> firsts;
  for (const Workload& workload : workloads) {
    if (!workload.launches[0]->about.problem.empty()) continue;
    const auto [first, added] = firsts.try_emplace(workload.program, &workload);
    if (added) continue;
    return {catalogue::NotCompared::note(
        tools::format("{} and {} are taken for different problems, and so for separate studies.",
                      text::quoted(first->second->name()), text::quoted(workload.name())),
        "If they solve the same one, launch them with PINTICK_TAGS=problem=NAME, or give two to"
        " pintick compare.")};
  }
  return {};
}

Point make_range_point(double x, const std::vector<double>& seconds,
                       const std::string& label = "") {
  const auto range = std::minmax_element(seconds.begin(), seconds.end());
  Point point{x, compute_typical_seconds(seconds), *range.first, *range.second, label};
  point.samples = seconds.size();
  point.interval = seconds.size() > 1 ? IntervalKind::range : IntervalKind::none;
  return point;
}

// Of the layouts on one number of cores, the fastest.
std::vector<LaunchSet> select_best_per_size(const std::vector<LaunchSet>& sets) {
  std::vector<LaunchSet> best;
  for (const LaunchSet& set : sets) {
    const double seconds = compute_typical_seconds(set.seconds());
    if (!(seconds > 0) || !is_finished(set.get_median_launch())) continue;
    if (best.empty() || best.back().size.cores != set.size.cores) best.push_back(set);
    if (seconds < compute_typical_seconds(best.back().seconds())) best.back() = set;
  }
  return best;
}

// Against the count that the user varied.
void add_sizes(const std::vector<LaunchSet>& sets, Series& series) {
  const LaunchSize& first = sets.front().size;
  bool whole_nodes = first.nodes > 0;
  bool ranks = true;
  bool threads = true;
  for (const LaunchSet& set : sets) {
    whole_nodes = whole_nodes && set.size.cores * first.nodes == first.cores * set.size.nodes;
    ranks = ranks && set.size.cores == set.size.ranks && set.size.threads == 1;
    threads = threads && set.size.cores == set.size.threads && set.size.ranks == 1;
  }
  series.x = whole_nodes ? "nodes" : ranks ? "ranks" : threads ? "threads" : "cores";
  for (const LaunchSet& set : sets)
    series.points.push_back(
        make_range_point(whole_nodes ? set.size.nodes : set.size.cores, set.seconds()));
}

class StudyWriter {
 public:
  StudyWriter(const Study& study, Report& report) : study_(study), report_(report) {}

  // Returns the launch that shows the study best: a typical one of its largest size.
  const Report& write() {
    const std::vector<LaunchSet> sets = group_launch_sets(study_.launches);
    const std::size_t listing = add(make_launch_series());
    add_findings(listing, diagnose_launches(sets));
    const std::vector<LaunchSet> sizes = select_best_per_size(sets);
    if (sizes.size() > 1) {
      add_scaling(sizes);
    } else if (sets.size() == 1 && sets[0].launches.size() > 1) {
      add(make_region_series(sets[0]));
    }
    return (sizes.empty() ? sets : sizes).back().get_median_launch();
  }

 private:
  std::size_t add(Series series) {
    series.description = {Operation::unknown, BoundBy::compute};
    series.description.tool = "pintick";
    series.description.benchmark = summary_benchmark;
    if (!study_.name.empty()) series.tags.file = study_.name;
    report_.series.push_back(std::move(series));
    return report_.series.size() - 1;
  }

  void add_findings(std::size_t series, Findings findings) {
    for (Finding& finding : findings) finding.series = static_cast<int>(series);
    report_.add(findings);
  }

  Series make_launch_series() const {
    Series series{"time by launch", "run", "s"};
    const std::vector<std::string> varied = list_varied_settings(study_.launches);
    for (const Report* launch : study_.launches) {
      const LaunchSize size = get_launch_size(*launch);
      const std::string label =
          text::trim(launch->about.file + ' ' + format_settings(select_settings(*launch, varied)));
      Point point = make_range_point(static_cast<double>(series.points.size() + 1),
                                     {get_wall_seconds(*launch)},
                                     label + (is_finished(*launch) ? "" : " (unfinished)"));
      point.metrics = {
          {"ranks", 1.0 * size.ranks}, {"threads", 1.0 * size.threads}, {"cores", size.cores}};
      if (size.nodes > 0) point.metrics.set("nodes", size.nodes);
      series.points.push_back(point);
    }
    return series;
  }

  Findings diagnose_launches(const std::vector<LaunchSet>& sets) const {
    Report found;
    std::set<const Report*> counted;
    for (const LaunchSet& set : sets) {
      found.add(merge_findings(set.launches));
      counted.insert(set.launches.begin(), set.launches.end());
    }
    for (const Report* launch : study_.launches) {
      if (!counted.contains(launch)) found.add(merge_findings({launch}));
      const auto is_incomplete_run = [](const Finding& f) {
        return f.id == catalogue::IncompleteRun::id;
      };
      if (is_finished(*launch) || std::ranges::any_of(launch->findings, is_incomplete_run))
        continue;
      found.findings.push_back(catalogue::IncompleteRun::note(
          launch->about.file + ": The run was cut off, so its time is not judged.",
          "Look for an abort, an early exit or a time limit in its log."));
    }
    return found.findings;
  }

  static Series make_region_series(const LaunchSet& set) {
    Series series{tools::format("time by region, over {} launches", set.launches.size()), "region",
                  "s"};
    series.points.push_back(make_range_point(0, set.seconds(), "(whole run)"));
    for (const compare::RegionPair& pair : compare::pair_regions(set, set)) {
      if (pair.b.seconds < listed_region_share * series.points[0].value) continue;
      series.points.push_back(
          make_range_point(static_cast<double>(series.points.size()), pair.b.each, pair.name));
    }
    return series;
  }

  void add_scaling(const std::vector<LaunchSet>& sizes) {
    Series times{"The run", "", "s"};
    add_sizes(sizes, times);
    times.tags.scaling = records_detail::ScalingKind::strong;
    const std::size_t index = add(times);
    const ScalingVerdict verdict = diagnose_scaling_curve(report_.series[index], index);
    report_.add(verdict.findings);

    // What holds the largest size back shows best against the last one that was fine.
    const bool stopped = verdict.last_efficient_index + 1 < sizes.size();
    const std::size_t from = stopped ? verdict.last_efficient_index : 0;
    const auto size = [&](std::size_t at) {
      return format_point_name(times, {times.points[at].x});
    };
    const std::string span = size(from) + " to " + size(sizes.size() - 1);
    compare::ProfileComparison regions(sizes[from], sizes.back());
    Series table = regions.series();
    table.name += ", from " + span;
    Findings causes = regions.diagnose_regions();
    for (Finding& cause : causes) {
      cause.message = (study_.name.empty() ? "From " : "In " + study_.name + ", from ") + span +
                      ", " + cause.message;
      cause.severity = std::min(cause.severity, verdict.findings.back().severity);
    }
    add_findings(add(table), causes);
  }

  const Study& study_;
  Report& report_;
};

void show_launch(const Report& launch, Report& report) {
  report.regions = launch.regions;
  report.profile = launch.profile;
  report.hosts = launch.hosts;
  report.about.profile_file = launch.about.file;
  if (launch.placement.empty()) return;
  report.about.placement_file = launch.about.file;
  report.placement = launch.placement;
  report.layouts = launch.layouts;
  report.processes = launch.processes;
}

}  // namespace

void summarise_launches(Report& report) {
  const Launches launches(report.launches);
  const std::size_t first_series = report.series.size();
  const Report* shown = nullptr;
  const std::vector<Workload> workloads = group_workloads(launches.all());
  for (const Study& study : list_studies(workloads)) {
    const Report& typical = StudyWriter(study, report).write();
    if (!shown) shown = &typical;
  }
  if (!shown) return;
  // It marks a series of the summary, and so goes with that when the result is joined again.
  for (Finding finding : diagnose_different_problems(workloads)) {
    finding.series = static_cast<int>(first_series);
    report.findings.push_back(finding);
  }
  show_launch(*shown, report);
  const std::size_t count = launches.all().size();
  if (count == 1) {
    report.about.title = shown->about.title;
    report.about.kind = shown->about.kind;
    report.about.rank = shown->about.rank;
  } else {
    report.about.title =
        tools::format("{} launches. The call tree is that of {}.", count, shown->about.file);
  }
}

bool summarises_launches(const Series& series) {
  return series.description.benchmark == summary_benchmark && series.description.tool == "pintick";
}

}  // namespace pintick::tools
