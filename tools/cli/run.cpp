#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <optional>

#include "adapter_choice.hpp"
#include "command.hpp"
#include "gpu_choice.hpp"
#include "launched_machine.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/memory.hpp"
#include "placement_options.hpp"
#include "profile.hpp"
#include "program_file.hpp"
#include "rank_binding.hpp"
#include "tune/guard/guard.hpp"

namespace pintick::cli {
namespace {

class RunCommand : public Command {
 public:
  void declare(Options& options) override {
    placement_.declare(options, "OMP_NUM_THREADS, or else all that its share allows");
    options.choice("--bind", bind_, {"rank", "workers", "all"},
                   "Bind only the rank, also each OpenMP thread but the first, or the first too, "
                   "whose mask other threads and child processes inherit. Default: workers, or "
                   "rank if the program can start processes or OMP_NUM_THREADS leaves CPUs spare");
    options.choice("--near", near_, {"gpu", "nic"},
                   "Run beside a GPU or a network adapter, and use only that one");
    options.flag("--gpu", gpu_,
                 "Deal the visible GPUs out to the host's ranks in order, wherever they run");
    options.option("--gpus-per-rank", gpus_per_rank_, 1, 1024,
                   "Show each rank this many GPUs. Default: 1, or srun's --gpus-per-task");
    options.choice(
        "--memory", memory_, {"local", "interleaved"},
        "Put pages where they are first touched, or spread them over the rank's NUMA nodes");
    profile_.declare(options);
    options.option("--trial-guard", guard_directory_,
                   "Set by tune: confine writes by the policy in this directory");
    options.option("program", program_, "The program and its arguments, after --");
  }

  int run() override {
    if (program_.empty())
      throw Error("there is no program to run; name it after --, as in: pintick run -- ./app");
    profile_.check();
    apply_placement();
    // After placing, so that the guard's supervisor runs on this rank's CPUs.
    if (!guard_directory_.empty()) tools::tune::enter_guard(guard_directory_);

    std::vector<char*> arguments;
    for (std::string& word : program_) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const auto execute = [&] {
      execvp(arguments.front(), arguments.data());
      return errno;
    };
    const int error =
        profile_.requested() ? profile_.supervise(program_.size(), execute) : execute();
    throw Error("cannot run " + text::quoted(program_.front()) + ": " + std::strerror(error) +
                "; check its path and permissions");
  }

 private:
  void apply_placement() const {
    const Near near = parse_near(near_);
    const bool needs_gpu = gpu_ || gpus_per_rank_ || near == Near::gpu;
    // The profiler alone must not change how the program runs.
    const bool keeps_cpus =
        profile_.requested() && !placement_.given() && (near_ + memory_ + bind_).empty();
    if (keeps_cpus && !needs_gpu) return pin_thread(launched_cpus());

    tools::RankLaunch rank{launched_machine(needs_gpu ? Near::gpu : near), launch(),
                           launch_binding()};
    if (rank.machine.host.empty()) {
      throw Error(
          "hwloc describes another machine, on which nothing can run; unset HWLOC_XMLFILE and "
          "HWLOC_SYNTHETIC");
    }
    std::optional<GpuChoice> gpus;
    if (needs_gpu) {
      tools::require_local_rank(rank.started);
      rank.visible_gpus =
          gpus.emplace(rank.machine, gpus_per_rank_, rank.binding.gpus_per_task).sets();
      const auto gpu_index =
          static_cast<std::size_t>(rank.started.local_rank) % rank.visible_gpus.size();
      if (near != Near::gpu) gpus->show_only(rank.visible_gpus[gpu_index].pci);
    }
    if (keeps_cpus) return pin_thread(launched_cpus());

    if (near == Near::nic) rank.machine.nics = permitted_adapters(rank.machine.nics);
    std::optional<Bind> bind;
    if (!bind_.empty())
      bind = bind_ == "rank" ? Bind::rank : bind_ == "all" ? Bind::all : Bind::workers;
    // Child processes would inherit OMP_PLACES, and all their teams would take the same CPUs.
    const Bind default_bind = is_single_team_program(program_.front()) ? Bind::workers : Bind::rank;
    const RankBinding binding = RankBinding::choose(rank, placement_.request(near), bind,
                                                    default_bind, !placement_.policy_given());
    binding.apply();
    print_findings(binding.plan, rank.started, near != Near::gpu || rank.binding.same_gpus);
    if (near == Near::gpu) gpus->show_only(binding.plan.first().gpu.value_or(""));
    for (const Device& adapter : rank.machine.nics) {
      if (adapter.name == binding.plan.first().nic) use_adapter(adapter);
    }
    if (memory_ == "local") set_memory_policy(Memory::local);
    if (memory_ == "interleaved") set_memory_policy(Memory::interleaved, binding.plan.numa_nodes());
  }

  // A plan for the whole host is the same on all of its ranks, so one of them prints.
  static void print_findings(const Plan& plan, const Launch& started, bool same_plan) {
    const bool whole_host = plan.placement.back().rank + 1 == started.local_size;
    if (whole_host && plan.rank != 0 && same_plan) return;
    for (const Finding& finding : plan.findings) {
      std::fprintf(stderr, "pintick: %s [%s] %s; %s\n", name(finding.severity), finding.id.c_str(),
                   finding.message.c_str(), finding.advice.c_str());
    }
  }

  PlacementOptions placement_;
  ProfileOptions profile_;
  std::string bind_;
  std::string near_;
  std::string memory_;
  std::string guard_directory_;
  bool gpu_ = false;
  std::optional<int> gpus_per_rank_;
  std::vector<std::string> program_;
};

const Register<RunCommand> run_command{
    {"run", "Start an unmodified program pinned, or profile it",
     "mpirun -n 4 --bind-to none pintick run --policy balanced --threads 8 -- ./app input"}};

}  // namespace
}  // namespace pintick::cli
