#include "monitor/rank_delivery.hpp"

#include <algorithm>
#include <csignal>

#include "import/import.hpp"
#include "job/job_id.hpp"
#include "monitor/clock.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/pack.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/report/json.hpp"
#include "profiles/job_directory.hpp"
#include "profiles/join.hpp"
#include "support/format.hpp"

namespace pintick::profiler {
namespace {

// Each kind of periodic work waits this many times its own CPU time, and so costs 0.25% at most.
constexpr double cost_factor = 400;
// The longest that rank 0 waits for the others after a good end.
constexpr double max_wait_seconds = 10;
// After its SIGTERM, Open MPI kills all ranks and returns as soon as one has ended, or else after a
// second. So a terminated rank stays this long for the others' reports.
constexpr double max_linger_seconds = 1;

constexpr const char* unnamed_job_reason =
    "The launcher gives the job no name, so the ranks cannot find each other. For one "
    "report, set PINTICK_JOB_ID on every rank to a value that is new for each launch.";
constexpr const char* missing_rank_reason =
    "Not every rank was found to have the profiler. For one report, put `pintick run "
    "--profile` after the launcher for every rank, and start in a directory that all hosts share.";

std::string make_process_suffix(const RankObserver& observer) {
  return tools::format(".{}.{}", os_detail::host_name(), observer.process.pid);
}

std::string choose_job_suffix(const RankObserver& observer, bool is_output_taken) {
  const MpiState* mpi = observer.get_mpi();
  if (is_output_taken || (mpi != nullptr && mpi->is_spawned)) return make_process_suffix(observer);
  // Another MPI's launcher makes every process a world of one.
  return observer.rank_count == 1 && observer.launch.rank > 0
             ? tools::format(".rank{}", observer.launch.rank)
             : "";
}

}  // namespace

RankDelivery::RankDelivery(RankObserver& observer, bool is_output_taken)
    : observer_(observer),
      output_(observer.variables, observer.directory),
      job_name_(observer.rank_count > 1
                    ? make_job_name(observer.process.pid, observer.variables, observer.rank_count)
                    : ""),
      is_part_of_job_(observer.rank_count > 1),
      joins_ranks_(!job_name_.empty() && observer.get_mpi() != nullptr),
      job_suffix_(choose_job_suffix(observer, is_output_taken)),
      own_suffix_(is_part_of_job_ && job_suffix_.empty() ? tools::format(".rank{}", observer.rank)
                                                         : job_suffix_),
      files_(!job_name_.empty() ? job_name_ : make_process_suffix(observer).substr(1),
             observer.rank, observer.rank_count, observer.is_on_one_host() || !joins_ranks_,
             observer.directory, joins_ranks_),
      next_status_seconds_(observer.process.start_seconds + 1),
      next_profile_seconds_(observer.process.start_seconds + 2) {
  // An earlier run's file must never pass for this one's.
  output_.remove(own_suffix_);
  if (observer.rank != 0 || !is_part_of_job_) return;
  output_.remove(job_suffix_);
  if (job_suffix_.empty()) output_.remove_rank_files(observer.rank_count);
}

Report RankDelivery::make_own_report(const RankPart& part, const char* reason) const {
  Report report = join_single_part(part);
  if (!is_part_of_job_) return report;
  if (job_suffix_.empty()) report.about.rank = observer_.rank;
  report.about.title += tools::format("{} {} alone{}{}", report.about.unfinished ? ", for" : " of",
                                      own_suffix_.substr(1), *reason != '\0' ? ". " : "", reason);
  return report;
}

void RankDelivery::save_profile(const Members& members) {
  const Report own = make_own_report(observer_.make_part(members, false), "");
  files_.write(".json", to_json(own));
  if (!output_.is_result_file()) return;
  const bool has_all_ranks = joins_ranks_ && files_.has_all_ranks().value_or(true);
  if (has_all_ranks && observer_.rank != 0) return;
  has_saved_output_ = true;
  if (!has_all_ranks) return output_.replace(own, own_suffix_);
  tools::RankJoiner joiner;
  for (int rank = 0; rank < observer_.rank_count; ++rank) {
    const std::string content = rank != 0 ? files_.read(rank, ".json") : "";
    if (rank == 0 || !content.empty()) joiner.add(rank == 0 ? own : tools::parse_result(content));
  }
  output_.replace(std::move(joiner).finish(), job_suffix_);
}

bool RankDelivery::is_save_due() const { return get_seconds() >= next_status_seconds_; }

void RankDelivery::save_periodically(const Members& members) {
  const double now = get_seconds();
  const double interval_seconds = tools::get_status_interval_seconds(observer_.rank_count);
  // The first call also reads symbol tables, which the final report needs in any case.
  const auto schedule = [&](double& next_seconds, double min_interval_seconds, double cpu_before) {
    const double limit_seconds = now - observer_.process.start_seconds;
    next_seconds =
        now + std::max(min_interval_seconds,
                       std::min(cost_factor * (get_own_cpu_seconds() - cpu_before), limit_seconds));
  };
  double cpu_before = get_own_cpu_seconds();
  observer_.observe(members, false);
  files_.write(".status", to_json(observer_.make_status(members)));
  schedule(next_status_seconds_, interval_seconds, cpu_before);
  next_status_seconds_ = std::min(next_status_seconds_, now + 10 * interval_seconds);
  // Rank 0 saves a moment later, so that it finds the others' files.
  if (now < next_profile_seconds_ + (joins_ranks_ && observer_.rank == 0 ? 0.5 : 0)) return;
  cpu_before = get_own_cpu_seconds();
  save_profile(members);
  schedule(next_profile_seconds_, 2 * interval_seconds, cpu_before);
}

void RankDelivery::save_on_request(const Members& members) {
  const RankPart part = observer_.make_part(members, output_.has_trace());
  Report report = make_own_report(part, "");
  if (output_.has_trace()) report.add(output_.write_trace({part.trace}, own_suffix_));
  output_.write(report, own_suffix_);
}

void RankDelivery::withdraw() {
  files_.remove_own_files();
  if (has_saved_output_) output_.remove(own_suffix_);
}

void RankDelivery::write_own_report(const char* reason) {
  Report report = make_own_report(*final_part_, reason);
  if (output_.has_trace()) report.add(output_.write_trace({final_part_->trace}, own_suffix_));
  output_.write(report, own_suffix_);
  has_written_own_report_ = true;
}

void RankDelivery::write_joined_report() {
  JoinedJob job = join_parts(observer_.rank_count, [&](int rank) {
    return rank == observer_.rank ? base_detail::pack(*final_part_) : files_.read(rank, ".part");
  });
  if (output_.has_trace()) job.report.add(output_.write_trace(job.traces, job.output_suffix));
  // At these signals the user has asked for each rank's file instead.
  // SIGKILL may overtake a launcher's SIGTERM.
  const int signal = job.report.launch->signal.value_or(0);
  const bool has_rank_files =
      output_.is_result_file() && is_signal_listed(signal == SIGKILL ? SIGTERM : signal,
                                                   observer_.variables.get("PINTICK_REPORT_ON"));
  has_rank_files ? output_.remove(job.output_suffix) : output_.write(job.report, job.output_suffix);
  files_.remove_directory();
}

// False if the part cannot be written.
bool RankDelivery::hand_over() {
  const records_detail::About& about = final_part_->report.about;
  // Where the joining monitor is killed, these can still be joined by hand.
  if (about.unfinished || observer_.rank == 0)
    files_.write(".json", to_json(make_own_report(*final_part_, "")));
  if (!files_.write(".part", base_detail::pack(*final_part_))) return false;
  if (files_.has_file(0, ".part") && files_.count_files(".part") == observer_.rank_count) {
    if (files_.claim("joining")) write_joined_report();
  } else if ((about.unfinished || observer_.rank == 0) && files_.claim("announced")) {
    log_message(
        tools::format("rank {} ended{}. The last rank to end writes the report; if that is killed, "
                      "give pintick report the .json files in {}",
                      observer_.rank, about.unfinished ? " with " + about.ending : "",
                      text::printable(files_.get_directory())));
  }
  return true;
}

bool RankDelivery::try_to_finish(const Members& members) {
  if (has_handed_over_)
    return get_seconds() >= deadline_seconds_ || !files_.has_file(observer_.rank, ".part");
  if (!final_part_) {
    final_part_ = observer_.make_part(members, output_.has_trace());
    final_part_->output_suffix = job_suffix_;
    deadline_seconds_ =
        get_seconds() + (final_part_->report.about.unfinished ? 0 : max_wait_seconds);
    // The launcher may leave no time for more.
    if (joins_ranks_ && output_.is_result_file() &&
        (final_part_->report.about.unfinished || !observer_.get_mpi()->is_timed))
      write_own_report("");
  }
  const std::optional<bool> has_all_ranks = joins_ranks_ ? files_.has_all_ranks() : false;
  if (!has_all_ranks) return false;
  if (*has_all_ranks) {
    if (observer_.rank == 0 && files_.count_files(".part") == observer_.rank_count - 1) {
      write_joined_report();
      return true;
    }
    if (observer_.rank == 0 && get_seconds() < deadline_seconds_) return false;
    if (files_.has_file(observer_.rank, ".status"))
      files_.write(".status", to_json(observer_.make_status(members)));
    has_handed_over_ = hand_over();
    deadline_seconds_ =
        final_part_->report.launch->signal == SIGTERM ? get_seconds() + max_linger_seconds : 0;
    if (has_handed_over_) return false;
  }
  const bool lacks_name = is_part_of_job_ && job_name_.empty() && observer_.get_mpi() != nullptr;
  if (has_saved_output_ && is_part_of_job_ && observer_.rank == 0) output_.remove(job_suffix_);
  if (!has_written_own_report_ || !*has_all_ranks)
    write_own_report(lacks_name                        ? unnamed_job_reason
                     : joins_ranks_ && !*has_all_ranks ? missing_rank_reason
                                                       : "");
  files_.remove_own_files();
  return true;
}

}  // namespace pintick::profiler
