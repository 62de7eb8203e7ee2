#include "tune/tune.hpp"

#include <algorithm>
#include <optional>

#include "import/import.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/report/json.hpp"
#include "pintick/report/text.hpp"
#include "support/format.hpp"
#include "support/subprocess.hpp"
#include "tune/catalogue/tuning.hpp"
#include "tune/dependencies.hpp"
#include "tune/guard/guard.hpp"
#include "tune/process.hpp"
#include "tune/search.hpp"
#include "tune/summary.hpp"
#include "tune/trial.hpp"

namespace pintick::tools::tune {
namespace {

const Trial* find_first_done(const std::vector<Trial>& trials) {
  for (const Trial& trial : trials) {
    if (trial.status == TrialStatus::done) return &trial;
  }
  return nullptr;
}

Inputs collect_inputs(const Job& job, const Session& session) {
  check_trial_directory(session.directory);
  // Left by an earlier run, the last two would pass for this one's steps, or stop it at once.
  Inputs inputs(job.request().inputs,
                {session.directory, job.protocol().file, job.protocol().stop_file});
  for (const std::string& file : job.list_named_files()) inputs.add_if_inside(file);
  return inputs;
}

Dependencies find_dependencies(const Job& job, const Session& session, const Inputs& inputs) {
  std::vector<std::string> named = job.list_named_files();
  named.append_range(job.request().inputs);
  named.append_range(job.list_libraries());
  return {named, inputs.paths(), session.output};
}

// What is said about the candidates before any is launched.
Findings diagnose_search_scope(const Job& job, const Candidates& candidates) {
  Findings found;
  if (!job.uses_mpi()) {
    found.push_back(
        catalogue::NotTried::note("The program shows no sign of MPI, so it runs as one process.",
                                  "If it does use MPI, give --ranks or --launcher."));
  }
  if (!candidates.excluded.empty()) {
    found.push_back(
        catalogue::NotTried::note("Left out: " + join_truncated(candidates.excluded) + '.'));
  }
  return found;
}

// Launches real trials, and keeps them in a result file.
class SavingRunner : public TrialRunner {
 public:
  SavingRunner(const Job& job, const Session& session)
      : job_(job),
        session_(session),
        inputs_(collect_inputs(job, session)),
        dependencies_(find_dependencies(job, session, inputs_)),
        directory_(std::filesystem::path(session.directory) / job.compute_fingerprint()),
        lock_(session.directory) {
    archive_outdated_trials();
    std::filesystem::create_directories(directory_);
    dependencies_.save(get_dependency_list_path());
    const Report saved = std::filesystem::exists(get_result_path())
                             ? FileReader().read(get_result_path()).report
                             : Report();
    // Trials that all failed are not worth keeping: the user has fixed something since.
    if (saved.tuning && find_first_done(saved.tuning->trials)) {
      trials = saved.tuning->trials;
      k_points_ = std::max(saved.about.k_points.value_or(0), 0);
      session.log_progress(tools::format("going on after {}; remove {} to start afresh",
                                         text::count(trials.size(), "trial"), directory_.string()));
    }
    candidates = job.candidates(k_points_);
  }

  std::optional<Trial> launch(const Candidate& candidate, double cap, bool confirms) override {
    if (must_stop()) return {};
    const std::string number = tools::format("{:03}", trials.size() + 1);
    const std::string directory = std::filesystem::absolute(directory_ / number).string();
    const bool uses_timeout = std::isinf(cap);
    std::optional<TrialOutcome> launched =
        run_trial(job_, inputs_,
                  {candidate, directory, uses_timeout ? session_.timeout_seconds : cap,
                   uses_timeout, find_first_done(trials), [&] { return must_stop(); }});
    if (trials.empty()) reject_piped_input();
    if (!launched) return {};
    dependencies_.add_accesses(launched->accesses, directory);
    dependencies_.check_unchanged(job_.is_guarded());
    dependencies_.save(get_dependency_list_path());
    launched->trial.confirms = confirms;
    if (trials.empty() && launched->k_points > 0) {
      k_points_ = launched->k_points;
      candidates = job_.candidates(k_points_);
    }
    trials.push_back(launched->trial);
    write_file(get_result_path(), to_json(report(false)));
    session_.log_progress(format_progress());
    return trials.back();
  }

  double get_remaining_seconds() override { return session_.seconds - watch_.seconds(); }

  Report report(bool finished) const {
    Report made = make_search_report(Search(candidates.all, trials), finished);
    made.about.title = "Launches of " + format_command_line(job_.request().program);
    made.about.timed = describe_timed_steps();
    made.about.set("folder", directory_.string());
    if (k_points_ > 0) made.about.k_points = k_points_;
    made.add(diagnose_search_scope(job_, candidates));
    if (made.tuning && made.tuning->best)
      made.tuning->command = job_.format_command(*made.tuning->best);
    return made;
  }

  // Saves the result, with the inputs that its command needs.
  Report finish(bool finished) const {
    Report made = report(finished);
    const std::optional<Candidate> best = made.tuning.value_or(Tuning()).best;
    const Files edited = best ? job_.make_edited_files(*best) : Files();
    write_files(directory_ / "best", edited);
    std::vector<std::string> paths;
    for (const auto& file : edited) paths.push_back((directory_ / "best" / file.first).string());
    if (!paths.empty()) made.about.inputs = text::join(paths, ", ");
    if (!trials.empty()) write_file(get_result_path(), to_json(made));
    return made;
  }

  Candidates candidates;
  std::vector<Trial> trials;

 private:
  bool must_stop() { return session_.interrupted() || get_remaining_seconds() <= 0; }
  std::string get_result_path() const { return (directory_ / "result.json").string(); }

  std::filesystem::path get_dependency_list_path() const { return directory_ / "inputs.txt"; }

  void archive_outdated_trials() {
    const std::string changed = std::filesystem::exists(get_result_path())
                                    ? dependencies_.resume_from(get_dependency_list_path())
                                    : "";
    if (changed.empty()) return;
    int number = 1;
    const auto aside = [&] { return tools::format("{}.old{}", directory_.string(), number); };
    while (std::filesystem::exists(aside())) ++number;
    std::filesystem::rename(directory_, aside());
    session_.log_progress(changed + ", so the search starts afresh; the earlier trials are in " +
                          aside());
  }

  std::string describe_timed_steps() const {
    const Trial* reference = find_first_done(trials);
    if (!reference || reference->steps == 0)
      return job_.protocol().step ? "steps" : "the whole run";
    const int first = job_.protocol().first_step;
    if (job_.protocol().is_open_ended())
      return tools::format("steps {} to the end", first <= reference->steps ? first : 1);
    return tools::format("steps {} to {}", first <= reference->steps ? first : 1, reference->steps);
  }

  std::string format_progress() const {
    const Trial& trial = trials.back();
    const std::size_t count = candidates.all.size();
    const std::string stage = trial.confirms          ? ", confirming"
                              : trials.size() > count ? ", repeating"
                                                      : " of " + text::count(count, "candidate");
    return tools::format(
        "trial {}{}: {}: {}", trials.size(), stage, format_candidate(trial.candidate),
        trial.status == TrialStatus::done ? text::seconds(trial.seconds.value_or(0))
                                          : trial.reason);
  }

  const Job& job_;
  const Session& session_;
  Stopwatch<> watch_;
  Inputs inputs_;
  Dependencies dependencies_;
  std::filesystem::path directory_;
  DirectoryLock lock_;
  int k_points_ = 0;
};

Error make_no_timing_error(const std::vector<Trial>& trials) {
  if (trials.empty()) {
    return Error(
        "the time ran out during the first trial; allow more with --seconds, or time only"
        " some steps with --step and --steps");
  }
  const Trial& first = trials.front();
  const std::string ending = read_log_tail(first.log);
  return Error(tools::format("no trial could be timed. In the first, {}, {}. Its log is {}{}",
                             format_candidate(first.candidate), first.reason, first.log,
                             ending.empty() ? ", which is empty" : ", which ends:\n" + ending));
}

}  // namespace

Report run_search(const Job& job, const Session& session) {
  if (job.is_guarded()) check_guard_support();
  SavingRunner runner(job, session);
  const bool resumes = !runner.trials.empty();
  // The baseline's output may show what the other candidates depend on.
  if (!resumes) {
    session.log_progress("launching the baseline: " + job.format_command(runner.candidates.all[0]));
    runner.launch(runner.candidates.all[0], INFINITY, false);
  }
  Search search(runner.candidates.all, runner.trials);
  if (resumes) search.retry_failures();
  const bool finished = search.run(runner);
  Report report = runner.finish(finished);
  if (!find_first_done(runner.trials) && !session.interrupted())
    throw make_no_timing_error(runner.trials);
  return report;
}

Report dry_run(const Job& job, const Session& session) {
  collect_inputs(job, session);
  const Candidates candidates = job.candidates(0);
  Report report;
  report.tuning.emplace().candidates = candidates.all;
  report.findings = diagnose_search_scope(job, candidates);
  if (job.protocol().k_points) {
    report.findings.push_back(catalogue::NotTried::note(
        "The counts of k-point groups are provisional. They are chosen once the first trial has"
        " shown the k-points."));
  }
  return report;
}

std::string format_dry_run(const Job& job, const Report& report) {
  const std::vector<Candidate> candidates = report.tuning.value_or(Tuning()).candidates;
  text::Table table({"ranks x threads", "command"}, 2);
  for (const Candidate& candidate : candidates)
    table.add({format_candidate(candidate), job.format_command(candidate)});
  Report findings;
  findings.findings = report.findings;
  return tools::format("{} on {}. The first is the baseline.\n\n{}{}",
                       text::count(candidates.size(), "candidate"),
                       text::count(static_cast<std::size_t>(job.nodes()), "node"), table.str(),
                       report.findings.empty() ? "" : '\n' + to_text(findings));
}

}  // namespace pintick::tools::tune
