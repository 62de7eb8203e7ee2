#include "tune/trial.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <set>

#include "import/limits.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/launch/environment.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/subprocess.hpp"
#include "tune/process.hpp"

namespace pintick::tools::tune {
namespace {

// Output is looked at this often: rarely enough to disturb no core, and often enough to stamp a
// line to within a thousandth of the time so far.
constexpr double min_poll_seconds = 0.002;
constexpr double max_poll_seconds = 0.1;
constexpr double poll_share = 0.001;
// A program sees its stop file after the step in hand, or the next, and then writes its results.
constexpr double stopping_steps = 3;
constexpr double stopping_seconds = 5;
// A program that floods its output must not keep us from its cap.
constexpr std::size_t max_bytes_per_poll = std::size_t{1} << 20;

// Reads the lines that are added to a file, which need not exist yet.
class LogFollower {
 public:
  explicit LogFollower(std::string path) : path_(std::move(path)) {}

  // False if nothing was added.
  bool read_into(Observer& observer, double now) {
    if (!file_.is_open()) file_.open(path_, std::ios::binary);
    file_.clear();
    std::size_t count = 0;
    for (char c = 0; count < max_bytes_per_poll && file_.get(c); ++count) {
      if (c == '\n' || c == '\r') {
        end_line(observer, now);
      } else if (c != '\0' && line_.size() < read::max_line_length) {
        line_ += c;
      }
    }
    return count > 0;
  }

  void end_line(Observer& observer, double now) {
    if (!line_.empty()) observer.read(line_, now);
    line_.clear();
  }

 private:
  std::string path_;
  std::ifstream file_;
  std::string line_;
};

std::string read_last_bytes(const std::string& path, std::streamoff count) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  count = std::clamp<std::streamoff>(file.tellg(), 0, count);
  std::string bytes(static_cast<std::size_t>(count), '\0');
  file.seekg(-count, std::ios::end).read(bytes.data(), count);
  std::replace(bytes.begin(), bytes.end(), '\0', ' ');
  return bytes;
}

bool log_matches(const std::string& log, const char* pattern) {
  constexpr std::streamoff searched_bytes = 1 << 16;
  return Pattern(pattern, Pattern::Case::insensitive)
      .find(read_last_bytes(log, searched_bytes))
      .has_value();
}

void describe_crash(Trial& trial, int status, const std::string& log) {
  const bool no_memory = log_matches(
      log,
      "out.of.memory|oom.kill|bad_alloc|cannot allocate|MemoryError|insufficient virtual memory|"
      "allocation would exceed|error allocating|memory exhausted");
  trial.status = no_memory ? TrialStatus::out_of_memory : TrialStatus::crashed;
  const int signal = status - 128;
  trial.reason = no_memory           ? "it ran out of memory"
                 : signal == SIGKILL ? "it was killed, as happens when memory runs out"
                 : signal > 0 && signal < SIGRTMIN
                     ? tools::format("it ended with signal {} ({})", signal, strsignal(signal))
                     : "it ended with status " + std::to_string(status);
}

GuardPolicy make_guard_policy(const Job& job, const std::string& directory) {
  const char* variable = std::getenv("TMPDIR");
  const std::filesystem::path temporary = variable && *variable == '/' ? variable : "/tmp";
  GuardPolicy policy{
      directory,
      (temporary / tools::format("pintick-{:08x}-", std::random_device()())).string(),
      job.request().writable,
      {std::filesystem::current_path().string(),
       std::filesystem::path(directory).parent_path().string()}};
  policy.writable.push_back(directory + ".log");  // As /dev/stdout.
  // Set before any launcher of a trial ran, these are the user's own directories.
  for (const std::string& name : os_detail::list_session_variables()) {
    if (const char* value = std::getenv(name.c_str()))
      policy.protected_directories.emplace_back(value);
  }
  return policy;
}

// The option that lets trials change `path`. Its shell quoting shows the whole path, however long.
std::string format_remedy(const std::filesystem::path& path) {
  std::error_code ignored;
  return "--writable " +
         format_command_line(
             {std::filesystem::is_directory(path, ignored) ? path : path.parent_path()});
}

std::string describe_refusal(const TrialAccesses& accesses) {
  if (accesses.refused.empty()) {
    return "the write guard cannot check it, since " + *accesses.unsupported.begin() +
           "; pass --writable / to run it unguarded";
  }
  const std::string& path = *accesses.refused.begin();
  return tools::format(
      "it was refused a write to {}; have it write inside its own directory, or let trials change "
      "that path with {}",
      format_command_line({path}), format_remedy(path));
}

// Fortran's runtime rejects a write to such a file without a system call, and its message names it.
std::string describe_read_only_file(const TrialAccesses& accesses, const std::string& log) {
  if (accesses.read_only.empty()) return "";
  const std::string message = read_last_bytes(log, 1 << 16);
  const auto named = std::ranges::find_if(accesses.read_only, [&](const std::string& path) {
    return message.contains(std::filesystem::path(path).filename().string());
  });
  const std::string& path =
      named != accesses.read_only.end() ? *named : *accesses.read_only.begin();
  return tools::format("; it could open {} only for reading, and a write to it needs {}",
                       format_command_line({path}), format_remedy(path));
}

// Large outputs would fill the disk over many trials. The directory of a failure stays whole.
void remove_trial_outputs(const std::filesystem::path& directory, const Files& edited,
                          const std::string& kept) {
  const auto top = [](const std::filesystem::path& path) {
    return path.empty() ? path : *path.lexically_normal().begin();
  };
  std::set<std::filesystem::path> retained = {top(kept)};
  for (const auto& file : edited) retained.insert(top(file.first));
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory, ignored)) {
    if (!retained.contains(entry.path().filename())) std::filesystem::remove_all(entry, ignored);
  }
  std::filesystem::remove(directory, ignored);
}

class RunningTrial {
 public:
  RunningTrial(const Job& job, const TrialPlan& plan, Observer& observer,
               const std::string& guard_directory)
      : protocol_(job.protocol()),
        plan_(plan),
        observer_(observer),
        output_(protocol_.file.empty() ? plan.directory + ".log"
                                       : plan.directory + '/' + protocol_.file),
        arguments_(job.make_trial_command(plan.candidate, plan.directory, guard_directory)),
        // The user's launcher may be any script. One that tune finds only starts the ranks.
        processes_(arguments_, plan.directory, standard_input(job, plan.directory),
                   plan.directory + ".log", translate_environment(plan.directory),
                   job.request().launcher.empty() ? "" : guard_directory) {}

  // Until it ends, has shown enough, meets its cap or must stop. Returns its status if it ended.
  std::optional<int> follow() {
    std::optional<int> status;
    while (!status && !observer_.is_satisfied() && seconds < get_deadline() && !plan_.must_stop()) {
      status = processes_.wait(
          protocol_.step ? std::clamp(poll_share * seconds, min_poll_seconds, max_poll_seconds)
                         : max_poll_seconds);
      seconds = watch_.seconds();
      if (protocol_.step) output_.read_into(observer_, seconds);
    }
    if (!status) return {};
    // A process that it left behind may still be writing.
    while ((protocol_.step || protocol_.answer) && output_.read_into(observer_, seconds) &&
           watch_.seconds() < seconds + plan_.cap && !plan_.must_stop()) {
    }
    output_.end_line(observer_, seconds);
    return status;
  }

  void request_stop() {
    if (protocol_.stop_file.empty()) return;
    write_file(plan_.directory + '/' + protocol_.stop_file, protocol_.stop_text);
    const double limit = seconds + stopping_steps * observer_.get_longest_step() + stopping_seconds;
    while (!processes_.wait(max_poll_seconds) && watch_.seconds() < limit && !plan_.must_stop()) {
    }
    seconds = watch_.seconds();
  }

  double seconds = 0;  // From the launch.

 private:
  double get_deadline() const {
    return plan_.cap + (plan_.cap_is_timeout ? observer_.get_last_step_time() : 0);
  }

  static std::string standard_input(const Job& job, const std::string& directory) {
    const std::string& file = job.request().standard_input;
    const std::string own = make_working_relative_path(file);
    return file.empty() ? "/dev/null" : own.empty() ? file : directory + '/' + own;
  }

  const Protocol& protocol_;
  const TrialPlan& plan_;
  Observer& observer_;
  LogFollower output_;
  std::vector<std::string> arguments_;
  Stopwatch<> watch_;
  ProcessTree processes_;
};

}  // namespace

std::optional<TrialOutcome> run_trial(const Job& job, const Inputs& inputs, const TrialPlan& plan) {
  const Files edited = job.make_trial_files(plan.candidate);
  inputs.copy_to(plan.directory, edited);
  const std::string log = plan.directory + ".log";
  Trial trial{plan.candidate};
  trial.log = make_working_relative_path(log).empty() ? log : make_working_relative_path(log);
  Observer observer(job.protocol());
  std::optional<int> status;
  std::optional<GuardDirectory> guard;
  if (job.is_guarded())
    guard.emplace(plan.directory + ".guard", make_guard_policy(job, plan.directory));
  {
    RunningTrial running(job, plan, observer, guard ? guard->get_path() : "");
    status = running.follow();
    if (!status && observer.is_satisfied()) running.request_stop();
    trial.wall_seconds = running.seconds;
  }
  const TrialAccesses accesses = guard ? guard->read_accesses() : TrialAccesses();
  const bool crashed = status && *status != 0 && *status != job.protocol().unconverged_status;
  const bool capped = !status && !observer.is_satisfied();
  // At its time limit a batch system signals the trial too, and may reach it first.
  if (((crashed || capped) && plan.must_stop()) ||
      (crashed && log_matches(log, "CANCELLED AT .* DUE TO (TIME LIMIT|PREEMPTION)"))) {
    return {};
  }
  if (!accesses.refused.empty() || !accesses.unsupported.empty()) {
    trial.status = TrialStatus::refused;
    trial.reason = describe_refusal(accesses);
  } else if (crashed) {
    describe_crash(trial, *status, log);
    trial.reason += describe_read_only_file(accesses, log);
  } else if (capped) {
    trial.status = TrialStatus::capped;
    trial.reason = "it was stopped after " + text::seconds(trial.wall_seconds) + ", slow or hung";
    if (plan.cap_is_timeout) trial.reason += "; if it needs longer, raise --timeout";
  } else {
    observer.evaluate(trial, plan.reference);
    if (trial.status == TrialStatus::unmeasured && status.value_or(0) != 0)
      describe_crash(trial, status.value_or(0), log);
  }
  if (trial.status == TrialStatus::done || trial.status == TrialStatus::capped)
    remove_trial_outputs(plan.directory, edited, job.protocol().file);
  return TrialOutcome{trial, observer.k_points(), accesses};
}

std::string read_log_tail(const std::string& path) {
  constexpr std::size_t shown_lines = 12;
  std::vector<std::string> lines;
  for (const std::string& line : text::split(read_last_bytes(path, 2000), '\n')) {
    if (!text::trim(line).empty()) lines.push_back("  " + text::printable(text::trim(line)));
  }
  if (lines.size() > shown_lines) lines.erase(lines.begin(), lines.end() - shown_lines);
  return text::join(lines, "\n");
}

}  // namespace pintick::tools::tune
