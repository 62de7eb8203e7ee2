#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <ctime>
#include <filesystem>
#include <optional>

#include "command.hpp"
#include "import/import.hpp"
#include "output.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/process_tree.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/stack_text.hpp"
#include "profiles/job_directory.hpp"
#include "profiles/positions.hpp"
#include "support/format.hpp"

namespace pintick::cli {
namespace {

// The status files of one job, joined.
struct JobStatus {
  std::string directory;
  Report report{};
  bool is_running = false;
  double max_age_seconds = 0;  // Of the running ranks' files.
};

// A rank on another host counts as running until this many renewals of its file are missing.
constexpr double max_missed_renewals = 30;

void add_rank(JobStatus& job, const std::string& path) {
  const std::string content = base_detail::read_file(path);
  struct stat file{};
  if (content.empty() || ::stat(path.c_str(), &file) != 0) return;  // The job has just ended.
  const Report rank = tools::parse_result(content);
  if (!rank.profile || !rank.launch || rank.processes.empty() || rank.profile->positions.empty())
    return;
  if (!job.report.profile) {
    job.report.profile.emplace();
    job.report.launch = rank.launch;
  }
  const Process& process = rank.processes.front();
  const double age_seconds = std::max(0.0, std::difftime(std::time(nullptr), file.st_mtime));
  const bool is_gone_here =
      process.host == os_detail::host_name() &&
      std::string_view("ZX").contains(
          os_detail::read_task_stat(os_detail::proc_directory(process.pid)).state);
  tools::RankPosition position = rank.profile->positions.front();
  if (position.state != "exited" && !is_gone_here &&
      age_seconds < max_missed_renewals * tools::get_status_interval_seconds(rank.launch->ranks)) {
    job.is_running = true;
    job.max_age_seconds = std::max(job.max_age_seconds, age_seconds);
  } else {
    position = {position.ranks, "", "exited", {}, age_seconds};
  }
  job.report.profile->positions.push_back(std::move(position));
  job.report.processes.push_back(process);
}

JobStatus read_job(const std::string& directory) {
  JobStatus job{directory};
  for (const std::string& path : tools::list_rank_files(directory, ".status")) add_rank(job, path);
  if (!job.report.profile) return job;
  std::vector<tools::RankPosition>& positions = job.report.profile->positions;
  std::ranges::sort(positions, {}, &tools::RankPosition::ranks);
  positions = tools::group_positions(positions);
  job.report.about.unfinished = true;
  job.report.about.verdict = tools::describe_stall(positions);
  return job;
}

std::string format_job(const JobStatus& job) {
  const LaunchRecord& launch = *job.report.launch;
  const std::string name =
      (launch.job_id.empty() ? "" : "Job " + launch.job_id + ": ") + launch.command;
  if (!job.is_running) {
    return tools::format(
        "{}\nIt no longer runs, and left no final report. Its last state is in\n  {}\n"
        "Give the .json files there to pintick report, or delete the directory.\n",
        text::printable(name), text::printable(job.directory));
  }
  const std::string& verdict = job.report.about.verdict;
  return tools::format("{}\n{} of {}, seen at most {:.0f} s ago\n{}\n{}", text::printable(name),
                       job.report.processes.size(),
                       text::count(static_cast<std::size_t>(launch.ranks), "rank"),
                       job.max_age_seconds + 1, verdict.empty() ? "" : text::wrap(verdict, "  "),
                       report_detail::format_positions(*job.report.profile));
}

class StatusCommand : public Command {
 public:
  void declare(Options& options) override {
    options.option(
        "--pid", pid_, 1, INT_MAX,
        "Only the job with a rank at or below this process of this host, such as its launcher");
    options.choice("--format", format_, {"text", "json"},
                   "json prints one result for each running job");
  }

  int run() override {
    std::error_code error;
    const auto prefixes = tools::JobDirectoryPrefixes::find(std::filesystem::current_path(error));
    const CpuSet pids = pid_ ? os_detail::ProcessTree().list_subtree(*pid_) : CpuSet{};
    const auto is_selected = [&](const Process& process) {
      return !pid_ || (process.host == os_detail::host_name() && pids.contains(process.pid));
    };
    std::vector<std::string> sections;
    bool has_running_job = false;
    for (const std::string& directory : tools::list_job_directories(prefixes)) {
      const JobStatus job = read_job(directory);
      if (std::ranges::none_of(job.report.processes, is_selected)) continue;
      has_running_job = has_running_job || job.is_running;
      // Running jobs come last, where the eye lands.
      if (format_ != "json")
        sections.insert(job.is_running ? sections.end() : sections.begin(), format_job(job));
      if (format_ == "json" && job.is_running) sections.push_back(to_json(job.report));
    }
    OutputOptions::send("", text::join(sections, "\n"));
    if (has_running_job) return 0;
    throw Error(
        tools::format("no profiled job of yours is running{}; a job shows from a second after "
                      "pintick run --profile starts it",
                      pid_ ? tools::format(" under process {}", *pid_) : ""));
  }

 private:
  std::optional<int> pid_;
  std::string format_;
};

const Register<StatusCommand> status_command{
    {"status", "Say where each rank of a running, profiled job is", "pintick status"}};

}  // namespace
}  // namespace pintick::cli
