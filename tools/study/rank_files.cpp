#include "study/rank_files.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/run.hpp"
#include "profiles/join.hpp"
#include "study/launch_set.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

// The hosts' clocks may differ by this much, and a launcher may take as long to end every rank.
constexpr double same_job_slack_seconds = 120;

// The rank whose own file this is.
std::optional<int> find_single_rank(const Report& profile) {
  constexpr int max_rank = 999'999'999;  // So that the rank count cannot overflow.
  const int rank = profile.about.rank.value_or(-1);
  if (rank < 0 || rank > max_rank || !profile.profile || profile.profile->run.ranks > 1) return {};
  return rank;
}

// "out.rank3.json" gives "out.rank*.json".
std::string make_file_pattern(const Report& profile, int rank) {
  std::string file = profile.about.file;
  const std::string own = ".rank" + std::to_string(rank);
  const std::size_t at = file.rfind(own);
  return at == std::string::npos ? "" : file.replace(at, own.size(), ".rank*");
}

// An earlier job's file may be left beside this one's, under the name of a rank that saved none.
bool is_same_job(const Report& a, const Report& b) {
  std::tm ends[2] = {};
  constexpr const char* layout = "%Y-%m-%dT%H:%M:%SZ";
  if (!a.launch || !b.launch || !strptime(a.launch->date.c_str(), layout, &ends[0]) ||
      !strptime(b.launch->date.c_str(), layout, &ends[1])) {
    return true;
  }
  const double later = std::difftime(timegm(&ends[1]), timegm(&ends[0]));
  return std::fabs(later) <= get_wall_seconds(later > 0 ? b : a) + same_job_slack_seconds;
}

struct RankFiles {
  std::string name;
  std::map<int, const Report*> by_rank;
  std::size_t position;  // Among the launches.
};

Finding diagnose_missing_ranks(const RankFiles& files, int ranks) {
  constexpr std::size_t max_named = 16;
  std::vector<std::string> missing;
  for (int rank = 0; rank < ranks && missing.size() < max_named; ++rank) {
    if (!files.by_rank.contains(rank)) missing.push_back(std::to_string(rank));
  }
  const std::size_t count = static_cast<std::size_t>(ranks) - files.by_rank.size();
  return catalogue::IncompleteRun::note(
      tools::format("These are the files of {} of {} ranks. There is none of {}{}{}",
                    files.by_rank.size(), ranks, count > 1 ? "ranks " : "rank ",
                    text::join(missing, ", "), count > missing.size() ? " and more." : "."),
      "Give every rank's file. Without the profiler, a rank that crashed or was killed saves "
      "none.");
}

Report merge_rank_files(const RankFiles& files) {
  const Report& first = *files.by_rank.begin()->second;
  Report all = first;
  if (files.by_rank.size() > 1) {
    RankJoiner joiner;
    for (const auto& file : files.by_rank) joiner.add(*file.second);
    all = std::move(joiner).finish();
    all.about.title += tools::format(", joined from the files of {} ranks", files.by_rank.size());
    if (!files.name.empty()) all.about.file = files.name;
  }
  const int ranks =
      std::max(first.launch ? first.launch->ranks : 1, files.by_rank.rbegin()->first + 1);
  if (static_cast<std::size_t>(ranks) > files.by_rank.size()) {
    all.findings.push_back(diagnose_missing_ranks(files, ranks));
    all.about.unfinished = true;
  }
  return all;
}

}  // namespace

Launches::Launches(const std::vector<Report>& profiles) {
  std::map<std::string, std::vector<RankFiles>> jobs;
  std::set<std::string> seen;
  for (const Report& profile : profiles) {
    const LaunchRecord record = profile.launch.value_or(LaunchRecord());
    // A file that is given twice would make the launches look steadier than they are.
    if (!seen.insert(profile.about.file + record.date + text::exact(get_wall_seconds(profile)))
             .second)
      continue;
    const std::optional<int> rank = find_single_rank(profile);
    if (!rank) {
      all_.push_back(&profile);
      continue;
    }
    const std::string name = make_file_pattern(profile, *rank);
    auto& alike = jobs[name + '\n' + record.job_id + '\n' + std::to_string(record.ranks)];
    auto job = std::ranges::find_if(alike, [&](const RankFiles& files) {
      return !files.by_rank.contains(*rank) && is_same_job(*files.by_rank.begin()->second, profile);
    });
    if (job == alike.end()) {
      job = alike.insert(job, {name, {}, all_.size()});
      all_.push_back(nullptr);
    }
    job->by_rank[*rank] = &profile;
  }
  for (const auto& alike : jobs) {
    for (const RankFiles& files : alike.second)
      all_[files.position] = &merged_.emplace_back(merge_rank_files(files));
  }
}

}  // namespace pintick::tools
