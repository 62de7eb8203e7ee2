#pragma once

#include <string>
#include <vector>

#include "import/import.hpp"
#include "pintick/records/report.hpp"

// Profiles as launches: the unit that is repeated, and set against others.
namespace pintick::tools {

bool is_profile(const Report& report);

// The profiles that an input holds, each whole, and with the name of its file in about.file.
// Throws an Error for a malformed one.
std::vector<Report> extract_profiles(const Input& input);

// From the start of the profile to its end, as a mean over the ranks.
double get_wall_seconds(const Report& launch);

// Whether its total time is that of a whole run.
inline bool is_finished(const Report& launch) { return !launch.about.unfinished; }

// What a launch ran on.
struct LaunchSize {
  int ranks = 1;
  int threads = 1;   // Of each rank.
  double cores = 1;  // Fewer than ranks times threads under SMT.
  int nodes = 0;     // 0 if unknown.

  bool has_same_layout(const LaunchSize& other) const {
    return ranks == other.ranks && threads == other.threads;
  }
  // "32 ranks", or "8 ranks x 4 threads".
  std::string name() const;
};

LaunchSize get_launch_size(const Report& launch);

// The repeated launches of one layout with the same settings, from the fastest to the slowest.
struct LaunchSet {
  LaunchSize size;
  std::vector<const Report*> launches;
  std::vector<std::string> varied{};  // The settings that tell it from other sets of its size.

  const Report& get_median_launch() const { return *launches[(launches.size() - 1) / 2]; }
  std::vector<double> seconds() const;
  // "32 ranks", or "32 ranks with NCORE=4".
  std::string name() const;
  bool has_same_size(const LaunchSet& other) const {
    return size.has_same_layout(other.size) && size.nodes == other.size.nodes;
  }
  // A setting that each side keeps, such as its version, may be the change that is to be judged.
  bool is_counterpart(const LaunchSet& other) const;
};

// From the fewest cores up. Unfinished launches are left out, unless all are unfinished.
std::vector<LaunchSet> group_launch_sets(const std::vector<const Report*>& launches);

// The geometric mean without outlier launches, or the median if some time is 0.
double compute_typical_seconds(const std::vector<double>& seconds);

// One line with all that the record knows.
std::string format_launch(const LaunchRecord& launch);

// A report has one launch record, so one that is made of several files lists theirs in
// about.launches, a line each.
void list_launch(Report& all, const Input& input);

// Each kind of finding as the first file with it tells it, and how many others have it. What fewer
// than half of the launches show is the machine's doing, not the program's, and so only a note.
Findings merge_findings(const std::vector<const Report*>& files);

}  // namespace pintick::tools
