#include "tune/tune.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "command.hpp"
#include "interruption.hpp"
#include "launched_machine.hpp"
#include "output.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "placement_options.hpp"
#include "support/format.hpp"
#include "tune/process.hpp"
#include "tune/summary.hpp"

namespace pintick::cli {
namespace {

class TuneCommand : public Command {
 public:
  void declare(Options& options) override {
    options.option(
        "--ranks", ranks_,
        "Ranks on all nodes together, as in 32,64. The first of each list is your present"
        " setting. Default: from the topology");
    placement_.declare(options, "from the topology");
    options.option("--param", params_, "Values for {NAME}, as in block=16,32,64");
    options.option("--template", request_.templates, "An input file in which {NAME} is replaced");
    options.option(
        "--input", request_.inputs,
        "A file or directory to copy for each trial. Default: all of this directory. One "
        "outside it is read in place");
    options.option(
        "--writable", request_.writable,
        "A directory that trials may change besides their own. / turns the write guard off");
    options.option("--launcher", request_.launcher,
                   "As in 'srun -n {ranks} -c {threads}'. Default: srun or mpirun");
    options.choice("--app", request_.app, {"vasp", "qe"},
                   "Use this program's steps, stop file, answer and parameters");
    options.option(
        "--step", request_.step,
        "A pattern for the line after each step. A group in it holds the step's seconds");
    options.option("--step-file", request_.step_file,
                   "The file with the steps and the answer. Default: the program's output");
    options.option("--steps", request_.steps, "Time these steps and then stop, as in 6:9, or all");
    options.option("--same", request_.same,
                   "A pattern whose group holds the answer, which must not change");
    options.option("--tolerance", request_.tolerance, 0, 1,
                   "The share by which answers may differ. Default: 1e-6, and 0 for whole numbers");
    options.option("--seconds", seconds_, 0.1, 1e8, "Stop after this long. Run it again to go on");
    options.option("--timeout", timeout_seconds_, 0.1, 1e8,
                   "Stop the baseline after this many seconds without a step. Default: 3600");
    options.option("--folder", session_.directory, "Where the trials run and are saved");
    options.flag("--dry-run", dry_run_, "List the candidates, and launch nothing");
    output_.declare(options);
    options.option("program", program_, "Any NAME=VALUE, the program and its arguments, after --");
  }

  int run() override {
    namespace tune = tools::tune;
    if (launch().size > 1) throw Error("tune starts the ranks itself; run it without a launcher");
    output_.check();
    session_.output = output_.path();
    tune::reject_piped_input();
    const tune::Job job(request(), allocation());
    if (dry_run_) {
      output_.add_format("text", [&](const Report& r) { return tune::format_dry_run(job, r); });
      return output_.deliver(tune::dry_run(job, session_));
    }
    catch_interruptions();
    session_.seconds = seconds_.value_or(session_.seconds);
    session_.timeout_seconds = timeout_seconds_.value_or(session_.timeout_seconds);
    session_.interrupted = interrupted;
    // Whole lines, since a batch job's log is where they are read.
    session_.log_progress = [](const std::string& line) {
      tools::print(stderr, "pintick: {}\n", text::printable(line));
    };
    output_.add_format("text", tune::format_tuning);
    return status_after_interruption(output_.deliver(tune::run_search(job, session_)));
  }

 private:
  tools::tune::Request request() const {
    tools::tune::Request all = request_;
    tools::tune::set_program(all, program_);
    all.ranks = tools::tune::parse_ranks(ranks_);
    all.params = tools::tune::parse_params(params_);
    all.restrictions = placement_.restrictions();
    const auto add_once = [](auto& list, const auto& value) {
      if (!std::ranges::contains(list, value)) list.push_back(value);
    };
    for (const PlacementOptions::Choice& choice : placement_.choices()) {
      if (placement_.policy_given()) add_once(all.policies, choice.policy);
      if (placement_.threads_given()) add_once(all.threads, choice.threads);
    }
    // As in: pintick tune -- pw.x < si.in
    std::error_code ignored;
    const std::string input = std::filesystem::read_symlink("/proc/self/fd/0", ignored).string();
    if (std::filesystem::is_regular_file(input, ignored)) all.standard_input = input;
    return all;
  }

  static tools::tune::Allocation allocation() {
    const Machine here = launched_machine(Near::nothing);
    // Trials inherit this thread's mask, which OpenMP's runtime may have narrowed.
    if (!here.host.empty()) pin_thread(here.allowed);
    const std::string remote = tools::tune::describe_remote_node(here);
    return tools::tune::find_allocation(remote.empty() ? here : load_machine(remote));
  }

  tools::tune::Request request_;
  tools::tune::Session session_;
  std::vector<std::string> ranks_;
  std::vector<std::string> params_;
  std::vector<std::string> program_;
  std::optional<double> seconds_;
  std::optional<double> timeout_seconds_;
  bool dry_run_ = false;
  PlacementOptions placement_;
  OutputOptions output_;
};

const Register<TuneCommand> tune_command{
    {"tune", "Find the fastest ranks, threads and parameters for a program",
     "pintick tune --param block=16,32,64 --same 'energy (\\S+)' -- ./app --block {block}"}};

}  // namespace
}  // namespace pintick::cli
