#pragma once

#include <optional>
#include <string>

#include "monitor/job_files.hpp"
#include "monitor/output.hpp"
#include "monitor/rank_observer.hpp"

namespace pintick::profiler {

// Saves one rank's state while it runs, and sees to it that its last one reaches a report.
//
// Rank 0 joins the ranks' parts if they come soon after its own. It does not wait long, and not at
// all after a failure, since the launcher may end the others only once it is gone. Whichever rank
// ends last then joins them.
class RankDelivery {
 public:
  // With `is_output_taken` another program of the same command has the output file.
  RankDelivery(RankObserver& observer, bool is_output_taken);

  const Output& get_output() const { return output_; }

  bool is_save_due() const;
  // Renews the status, and the saved profile if that is due too.
  void save_periodically(const Members& members);

  // At a signal of --report-on.
  void save_on_request(const Members& members);

  // Call it until it returns true, once the rank has ended.
  bool try_to_finish(const Members& members);

  // Removes what it has saved, for a command whose ranks report in its place.
  void withdraw();

 private:
  Report make_own_report(const RankPart& part, const char* reason) const;
  void save_profile(const Members& members);
  void write_own_report(const char* reason);
  void write_joined_report();
  bool hand_over();

  RankObserver& observer_;
  Output output_;
  std::string job_name_;  // Empty if the ranks cannot find each other.
  bool is_part_of_job_;   // It is one of several ranks.
  bool joins_ranks_;
  std::string job_suffix_;  // Of the job's report.
  std::string own_suffix_;  // Of this rank's.
  JobFiles files_;
  double next_status_seconds_;
  double next_profile_seconds_;
  bool has_saved_output_ = false;
  std::optional<RankPart> final_part_;
  bool has_written_own_report_ = false;
  bool has_handed_over_ = false;
  double deadline_seconds_ = 0;
};

}  // namespace pintick::profiler
