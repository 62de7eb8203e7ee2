#include "command.hpp"
#include "launched_machine.hpp"
#include "output.hpp"
#include "pintick/hwloc/machine.hpp"
#include "pintick/placement/emit.hpp"
#include "pintick/report/output.hpp"
#include "placement_options.hpp"

namespace pintick::cli {
namespace {

class PlanCommand : public Command {
 public:
  void declare(Options& options) override {
    options.option(
        "--topology", topology_,
        "Another machine: an hwloc XML file, or a description like 'pack:2 core:4 pu:2'");
    options.option("--ranks", ranks_, 1, max_cpus, "Ranks on the host. Default: 1");
    placement_.declare(options);
    options.choice("--near", near_, {"gpu", "nic"},
                   "Put each rank beside the nearest free GPU, or beside a network adapter");
    options.choice("--emit", emit_,
                   {"omp", "omp-places", "slurm", "rankfile", "openmpi", "mpich", "taskset"},
                   "Print the plan for another tool: OpenMP's variables, srun's or MPICH's option, "
                   "Open MPI's rankfile or CPU lists");
    output_.declare(options);
  }

  int run() override {
    if (topology_.size() > 1) throw Error("--topology is given twice; plan one machine at a time");
    const Near near = parse_near(near_);
    const Machine machine = topology_.empty() ? launched_machine(near) : load_machine(topology_[0]);
    const Plan plan = placement_.plan(machine, Ranks{ranks_.value_or(1)}, near);
    if (!emit_.empty()) {
      if (output_.format() != "text") throw Error("--emit has a format of its own; drop --format");
      output_.deliver_text(emit_plan(plan));
      return 0;
    }
    Report report = to_report(plan);
    report.about.set("policy", placement_.choice().policy);
    return output_.deliver(report);
  }

 private:
  std::string emit_plan(const Plan& plan) const {
    if (emit_ == "slurm") return emit::slurm(plan);
    if (emit_ == "mpich") return emit::mpich(plan);
    if (emit_ == "taskset") return emit::taskset(plan);
    if (emit_ == "rankfile" || emit_ == "openmpi") return emit::rankfile(plan);
    return emit::omp_environment(plan);
  }

  std::vector<std::string> topology_;
  std::optional<int> ranks_;
  std::string near_;
  std::string emit_;
  PlacementOptions placement_;
  OutputOptions output_;
};

const Register<PlanCommand> plan_command{
    {"plan", "Draw a placement, for this machine or any other",
     "pintick plan --topology 'pack:2 core:4 pu:2' --policy scatter --threads 6"}};

}  // namespace
}  // namespace pintick::cli
