#include "study/launch_set.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/stats/summary.hpp"
#include "study/launch_ratio.hpp"
#include "study/messages.hpp"
#include "study/workload.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

// Threads on the siblings of one core share it. Threads that outnumber their CPUs still count one
// each, since that is the size that was asked for. 0 if the masks do not say.
double count_cores_in_masks(const Report& launch, const LaunchSize& size) {
  struct Host {
    std::set<int> ranks;
    std::set<int> cpus;
  };
  std::map<std::string, Host> hosts;
  for (const ThreadPlace& place : launch.placement) {
    hosts[place.host].ranks.insert(place.rank);
    if (!place.idle) hosts[place.host].cpus.insert(place.cpus.begin(), place.cpus.end());
  }
  double cores = 0;
  std::size_t ranks = 0;
  for (const Layout& layout : launch.layouts) {
    for (const std::string& name : layout.hosts) {
      const Host& host = hosts[name];
      std::set<int> used;
      for (const Cpu& cpu : layout.cpus) {
        if (host.cpus.contains(cpu.id)) used.insert(cpu.core);
      }
      const std::size_t threads = host.ranks.size() * static_cast<std::size_t>(size.threads);
      cores += static_cast<double>(threads > host.cpus.size() ? threads
                                                              : std::min(threads, used.size()));
      ranks += host.ranks.size();
    }
  }
  return ranks == static_cast<std::size_t>(size.ranks) ? cores : 0;
}

}  // namespace

bool is_profile(const Report& report) {
  return !report.regions.empty() || report.profile || !report.launches.empty();
}

std::vector<Report> extract_profiles(const Input& input) {
  if (!is_profile(input.report)) return {};
  std::vector<Report> all = input.report.launches;
  if (all.empty()) all.push_back(input.report);
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Region& region : all[i].regions) {
      if (!region.path.empty()) continue;
      throw Error(tools::format(
          "cannot read {}: a region of launch {} has an empty path; join the profiles again",
          input.name, i + 1));
    }
    if (!all[i].about.file.empty()) continue;
    all[i].about.file = input.name + (all.size() > 1 ? " run " + std::to_string(i + 1) : "");
  }
  return all;
}

double get_wall_seconds(const Report& launch) {
  if (launch.profile && launch.profile->run.seconds.mean > 0)
    return launch.profile->run.seconds.mean;
  double total = 0;
  for (const Region& region : launch.regions)
    total += region.path.size() == 1 && region.seconds.mean > 0 ? region.seconds.mean : 0;
  return total;
}

std::string LaunchSize::name() const {
  return text::count(static_cast<std::size_t>(ranks), "rank") +
         (threads > 1 ? tools::format(" x {} threads", threads) : "");
}

LaunchSize get_launch_size(const Report& launch) {
  LaunchSize size;
  size.ranks =
      std::max({compare::count_ranks(launch), launch.launch ? launch.launch->ranks : 1, 1});
  for (const Region& region : launch.regions) size.threads = std::max(size.threads, region.threads);
  if (launch.launch) {
    size.threads = std::max(size.threads, launch.launch->threads.value_or(1));
  } else {
    // The launch record is optional, and the placement also shows the threads.
    std::map<int, int> busy;
    for (const ThreadPlace& place : launch.placement) {
      if (!place.idle) size.threads = std::max(size.threads, ++busy[place.rank]);
    }
  }
  size.cores = count_cores_in_masks(launch, size);
  if (size.cores == 0) size.cores = 1.0 * size.ranks * size.threads;
  std::set<std::string> hosts;
  for (const HostUsage& usage : launch.hosts) hosts.insert(usage.host);
  size.nodes = hosts.empty() ? std::clamp(launch.about.nodes.value_or(0), 0, size.ranks)
                             : static_cast<int>(hosts.size());
  return size;
}

std::vector<double> LaunchSet::seconds() const {
  std::vector<double> all;
  all.reserve(launches.size());
  for (const Report* launch : launches) all.push_back(get_wall_seconds(*launch));
  return all;
}

std::string LaunchSet::name() const {
  const std::string settings = format_settings(select_settings(get_median_launch(), varied));
  return size.name() + (settings.empty() ? "" : " with " + settings);
}

bool LaunchSet::is_counterpart(const LaunchSet& other) const {
  const auto agree = [&](const std::vector<std::string>& names) {
    return format_settings(select_settings(get_median_launch(), names)) ==
           format_settings(select_settings(other.get_median_launch(), names));
  };
  return has_same_size(other) && agree(varied) && agree(other.varied);
}

std::vector<LaunchSet> group_launch_sets(const std::vector<const Report*>& launches) {
  const bool any_finished =
      std::ranges::any_of(launches, [](const Report* launch) { return is_finished(*launch); });
  std::vector<std::pair<double, const Report*>> by_time;
  for (const Report* launch : launches) {
    if (is_finished(*launch) || !any_finished)
      by_time.emplace_back(get_wall_seconds(*launch), launch);
  }
  std::stable_sort(by_time.begin(), by_time.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::map<std::tuple<int, int, int>, LaunchSet> by_layout;
  for (const auto& timed : by_time) {
    const LaunchSize size = get_launch_size(*timed.second);
    by_layout.try_emplace({size.ranks, size.threads, size.nodes}, LaunchSet{size, {}})
        .first->second.launches.push_back(timed.second);
  }
  std::vector<LaunchSet> sets;
  for (const auto& entry : by_layout) {
    const std::vector<std::string> varied = list_varied_settings(entry.second.launches);
    std::map<std::string, LaunchSet> by_settings;
    for (const Report* launch : entry.second.launches) {
      by_settings
          .try_emplace(format_settings(select_settings(*launch, varied)),
                       LaunchSet{entry.second.size, {}, varied})
          .first->second.launches.push_back(launch);
    }
    for (auto& set : by_settings) sets.push_back(std::move(set.second));
  }
  std::stable_sort(sets.begin(), sets.end(), [](const LaunchSet& a, const LaunchSet& b) {
    return a.size.cores < b.size.cores;
  });
  return sets;
}

double compute_typical_seconds(const std::vector<double>& seconds) {
  const std::vector<double> kept = remove_outliers(seconds);
  if (!(kept.front() > 0) || kept.front() == kept.back()) return median(kept);
  double logs = 0;
  for (const double time : kept) logs += std::log(time);
  return std::clamp(std::exp(logs / static_cast<double>(kept.size())), kept.front(), kept.back());
}

std::string format_launch(const LaunchRecord& launch) {
  std::string out = tools::format("{}, ranks {}", launch.date, launch.ranks);
  if (launch.threads) out += ", threads " + std::to_string(*launch.threads);
  if (!launch.launcher.empty()) out += ", launcher " + launch.launcher;
  if (!launch.job_id.empty()) out += ", job " + launch.job_id;
  for (const auto& tag : launch.tags) out += tools::format(", {}={}", tag.name, tag.value);
  return text::printable(out + ": " + launch.command);
}

void list_launch(Report& all, const Input& input) {
  // The input may itself be made of several files.
  std::string lines = input.report.about.launches;
  if (lines.empty() && input.report.launch) {
    lines = input.name + ": " + format_launch(*input.report.launch);
  }
  if (lines.empty()) return;
  const std::string earlier = all.about.launches;
  all.about.launches = earlier.empty() ? lines : earlier + '\n' + lines;
}

Findings merge_findings(const std::vector<const Report*>& files) {
  struct Seen {
    const Report* first;
    const Report* last;
    std::size_t files = 1;
  };
  std::map<std::pair<std::string, Severity>, Seen> kinds;
  for (const Report* file : files) {
    for (const Finding& finding : file->findings) {
      Seen& seen =
          kinds.try_emplace({finding.id, finding.severity}, Seen{file, file}).first->second;
      if (std::exchange(seen.last, file) != file) ++seen.files;
    }
  }
  Findings found;
  for (const Report* file : files) {
    for (Finding finding : file->findings) {
      const Seen& seen = kinds.at({finding.id, finding.severity});
      if (seen.first != file) continue;
      finding.message = file->about.file + ": " + finding.message;
      if (files.size() > 1) {
        finding.message += tools::format(" Seen in {} of {} launches.", seen.files, files.size());
      }
      if (2 * seen.files < files.size() && finding.severity == Severity::warning) {
        finding.severity = Severity::note;
      }
      finding.series.reset();
      found.push_back(finding);
    }
  }
  return found;
}

}  // namespace pintick::tools
