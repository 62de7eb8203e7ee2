#include <omp.h>

#include <algorithm>
#include <optional>

#include "command.hpp"
#include "output.hpp"
#include "parse_count.hpp"
#include "pintick/audit/audit.hpp"
#include "pintick/base/text.hpp"
#include "pintick/group/audit.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/omp/team_tasks.hpp"
#include "placement_options.hpp"
#include "world.hpp"

namespace pintick::cli {
namespace {

bool misses_ranks(const Report& report) {
  return std::ranges::any_of(report.processes, [&](const Process& process) {
    return process.launched_here > static_cast<int>(report.processes.size());
  });
}

class CheckCommand : public Command {
 public:
  void declare(Options& options) override {
    options.option("--pid", pids_,
                   "Audit running processes of this host instead: 12,13 or their launcher's");
    placement_.declare(options, "as OpenMP chooses, or its share with a placement option");
    output_.declare(options);
  }

  bool needs_mpi() const override { return pids_.empty(); }

  int run() override {
    output_.check();
    Report report = pids_.empty() ? audit_launch() : audit_running();
    const bool partial = pids_.empty() ? is_isolated_rank() : misses_ranks(report);
    if (partial) {
      report.about.title = unseen_ranks_text;
    } else if (report.findings.empty()) {
      report.about.title = "No placement fault was found.";
    }
    return output_.deliver(report);
  }

 private:
  // With a policy, shows what it really does here; without one, pins nothing.
  Report audit_launch() const {
    const Machine machine = load_rank_machine(Devices::find);
    std::optional<Plan> plan;
    if (placement_.given_besides_threads()) plan = placement_.plan_world(machine);
    std::optional<omp::ScopedPin> pin;
    get_world().agree([&] {
      const int threads = plan ? plan->threads() : placement_.choice().threads;
      if (std::max(threads, threads > 0 ? 0 : omp_get_max_threads()) > max_thread_count) {
        throw Error("cannot start more than 8192 threads; lower --threads or OMP_NUM_THREADS");
      }
      if (plan) pin.emplace(*plan);
      if (threads > 0) omp_set_num_threads(threads);
    });
    AuditOptions options;
    options.probe_gpus = true;
    options.alone = is_mpi_disabled();
    options.stand_in = true;
    options.team = omp::team_tasks();
    return group_detail::audit_group(get_world(), &machine, options);
  }

  Report audit_running() const {
    if (placement_.given())
      throw Error("--pid only looks and places nothing; drop the placement options");
    std::vector<int> pids;
    std::string list = text::trim(text::join(pids_, ","));
    // pgrep and pidof part their answers with blanks.
    for (char& c : list) c = c == ' ' || c == '\n' ? ',' : c;
    for (const std::string& word : text::split(list, ',')) {
      const std::optional<int> pid = parse_count(word);
      if (!pid) {
        throw Error("--pid " + text::quoted(word) + " is not a process id; find one with ps");
      }
      pids.push_back(*pid);
    }
    return audit_processes(this_machine(Devices::find), pids);
  }

  static constexpr int max_thread_count = 8192;
  std::vector<std::string> pids_;
  PlacementOptions placement_;
  OutputOptions output_;
};

const Register<CheckCommand> check_command{
    {"check", "Audit where ranks, threads and GPUs really are",
     "OMP_NUM_THREADS=8 mpirun -n 4 pintick check --fail-on warning", Mpi::between_ranks}};

}  // namespace
}  // namespace pintick::cli
