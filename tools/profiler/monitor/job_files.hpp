#pragma once

#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "monitor/report/waiting.hpp"
#include "pintick/report/trace.hpp"

namespace pintick::profiler {

// What a rank hands to the monitor that joins the job's report.
struct RankPart {
  std::vector<MinDurations> min_durations{};  // First, so that it can be unpacked alone.
  RankCalls calls{};
  Report report{};  // Its MPI time is not split.
  report_detail::RankTrace trace{};
  std::string output_suffix{};  // Rank 0's is that of the job's report.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("min_durations", self.min_durations);
    visit("calls", self.calls);
    visit("report", self.report);
    visit("trace", self.trace);
    visit("output_suffix", self.output_suffix);
  }
};

// The report of the part's rank alone.
Report join_single_part(RankPart part);

struct JoinedJob {
  Report report;
  std::vector<report_detail::RankTrace> traces;
  std::string output_suffix;
};

// `read_part(rank)` gives a packed RankPart, and is called twice for each rank.
JoinedJob join_parts(int rank_count, const std::function<std::string(int)>& read_part);

// One rank's access to its job's directory; see profiles/job_directory.hpp. The monitors send each
// other nothing, and meet only there.
class JobFiles {
 public:
  // `name` is the same for all ranks. With `meets_ranks` it looks for the others, in the
  // background.
  JobFiles(const std::string& name, int rank, int rank_count, bool is_on_one_host,
           const std::string& working_directory, bool meets_ranks);

  // Whether every rank has a monitor that sees the directory. Empty while that is unknown.
  std::optional<bool> has_all_ranks();

  const std::string& get_directory() const { return directory_; }

  bool write(const std::string& extension, const std::string& content);
  std::string read(int rank, const std::string& extension) const;
  bool has_file(int rank, const std::string& extension) const;
  int count_files(const std::string& extension) const;

  // True for only the first rank that asks with this `name`.
  bool claim(const std::string& name) const;

  void remove_own_files();
  void remove_directory();

 private:
  int rank_;
  std::vector<std::string> candidates_;
  std::string directory_;             // Empty until it has been created.
  std::future<std::string> meeting_;  // Gives the directory that all ranks see, or nothing.
  bool has_all_ranks_ = false;
};

}  // namespace pintick::profiler
