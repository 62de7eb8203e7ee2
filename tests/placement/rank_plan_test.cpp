// Ranks that plan without communication.
#include <algorithm>
#include <optional>

#include "launcher_models.hpp"
#include "machines.hpp"
#include "support/support.hpp"

using namespace pintick;
using namespace launcher_models;
using tools::RankRequest;

namespace {

const std::string by_socket_in_blocks =
    open_mpi + " OMPI_MCA_rmaps_base_mapping_policy=socket OMPI_MCA_rmaps_base_ranking_policy=core";

// Each rank's CPUs. Empty if any rank refuses, which ends the job.
Masks planned_by_each(const Job& job, const RankRequest& request) {
  Masks planned;
  try {
    for (std::size_t rank = 0; rank < job.masks.size(); ++rank)
      planned.push_back(tools::plan_as_rank(job.rank(rank), request).cpus());
  } catch (const Error&) {
    return {};
  }
  return planned;
}

std::string listed(const Masks& masks) {
  std::vector<std::string> parts;
  for (const CpuSet& mask : masks) parts.push_back(mask.str());
  return text::join(parts, " | ");
}

class Trials {
 public:
  std::size_t random_up_to(std::size_t maximum) { return 1 + random_.below(maximum); }
  bool coin() { return random_.below(2) == 0; }

  // Whole cores of a random machine: all of them, a run, or any.
  Job allocation() {
    Job job{machine(), {}, {}, "", coin()};
    const Masks cores = tools::list_domains(job.machine, job.machine.cpuset, &Cpu::core);
    const std::size_t shape = random_up_to(3);
    const std::size_t first = shape == 1 ? 0 : random_up_to(cores.size() / 2) - 1;
    const std::size_t last =
        shape == 1 ? cores.size() - 1 : first + random_up_to(cores.size() - first - 1);
    for (std::size_t i = first; i <= last; ++i) {
      if (shape < 3 || i == first || i == last || coin()) job.cpus = job.cpus | cores[i];
    }
    if (coin()) job.machine.cpuset = job.cpus;
    return job;
  }

  std::size_t ranks_for(const Job& job) {
    return 1 +
           random_up_to(std::min<std::size_t>(tools::count_cores(job.machine, job.cpus) - 1, 7));
  }

  Masks domains(const Job& job) {
    const tools::Domain kinds[] = {&Cpu::package, &Cpu::numa, &Cpu::l3, &Cpu::core};
    return tools::list_domains(job.machine, job.cpus, kinds[random_.below(4)]);
  }

  // Ranks have the same mask or disjoint ones, in any order.
  Masks any_masks(const Job& job) {
    const std::size_t ranks = ranks_for(job);
    const std::size_t way = random_up_to(3);
    Masks masks = way == 1   ? Masks(ranks, job.cpus)
                  : way == 2 ? runs_of_cores(job, ranks)
                             : distribute(domains(job), ranks, random_up_to(3));
    if (coin()) random_.shuffle(masks);
    return masks;
  }

  RankRequest request() {
    const char* policies[] = {"balanced", "compact", "scatter"};
    return {policies[random_.below(3)], {}, static_cast<int>(random_.below(4))};
  }

 private:
  Machine machine() {
    const auto siblings = static_cast<int>(random_up_to(2));
    const auto cores_in_l3 = static_cast<int>(1 + random_up_to(3));
    const int cores_in_node = cores_in_l3 * static_cast<int>(random_up_to(2));
    const int cores_in_package = cores_in_node * static_cast<int>(random_up_to(2));
    const auto packages = static_cast<int>(random_up_to(2));
    Machine made = regular_machine(packages, cores_in_package, siblings);
    const bool siblings_last = coin();
    for (Cpu& cpu : made.cpus) {
      cpu.l3 = cpu.core / cores_in_l3;
      cpu.numa = cpu.core / cores_in_node;
      if (siblings_last) cpu.id = cpu.core + cpu.id % siblings * packages * cores_in_package;
    }
    std::sort(made.cpus.begin(), made.cpus.end(),
              [](const Cpu& a, const Cpu& b) { return a.id < b.id; });
    return made;
  }

  base_detail::Random random_{12};
};

bool overcommitted(const Masks& masks) {
  return std::any_of(masks.begin(), masks.end(), [&](const CpuSet& mask) {
    return static_cast<std::size_t>(std::count(masks.begin(), masks.end(), mask)) > mask.size();
  });
}

void check_apart(const Job& job, const Masks& planned) {
  INFO(job.dialect << (job.launcher_seen ? "" : ", unseen") << "; cpuset "
                   << job.machine.cpuset.str() << "; masks " << listed(job.masks) << "; planned "
                   << listed(planned));
  CpuSet taken;
  for (std::size_t rank = 0; rank < planned.size(); ++rank) {
    CHECK(job.masks[rank].contains(planned[rank]));
    CHECK((taken & planned[rank]).empty());
    taken = taken | planned[rank];
  }
}

Job half_node(std::string dialect, bool launcher_seen = true) {
  const CpuSet half = CpuSet::parse("0-7");
  return {regular_machine(2, 4, 2), half, {half, half}, std::move(dialect), launcher_seen};
}

}  // namespace

TEST_CASE("whatever their masks, ranks keep inside them and apart, or else refuse") {
  Trials trials;
  int placed = 0;
  for (int trial = 0; trial < 2500; ++trial) {
    Job job = trials.allocation();
    job.masks = trials.any_masks(job);
    const std::string dialects[] = {srun,
                                    srun + slurm_list(job.masks),
                                    cray_srun + slurm_list(job.masks),
                                    open_mpi,
                                    mpich,
                                    flux,
                                    pals,
                                    intel_mpi + " I_MPI_PIN_INFO=1",
                                    open_mpi + " OMPI_MCA_orte_rankfile=ranks",
                                    by_socket_in_blocks};
    job.dialect = dialects[trials.random_up_to(std::size(dialects)) - 1];
    if (overcommitted(job.masks)) continue;
    const RankRequest request = trials.request();
    const Masks planned = planned_by_each(job, request);
    INFO("trial " << trial << ", " << request.policy << ", threads " << request.threads);
    check_apart(job, planned);
    placed += planned.empty() ? 0 : 1;
  }
  CHECK(placed > 800);
}

TEST_CASE("the launches in common use are never refused") {
  Trials trials;
  for (int trial = 0; trial < 150; ++trial) {
    Job job = trials.allocation();
    const std::size_t ranks = trials.ranks_for(job);
    const Masks unbound(ranks, job.cpus);
    const Masks apart = runs_of_cores(job, ranks);
    std::vector<std::pair<std::string, Masks>> launches = {
        {srun + slurm_list({job.cpus}), unbound},
        {cray_srun + slurm_list(apart), apart},
        {open_mpi + " OMPI_MCA_hwloc_base_binding_policy=none", unbound},
        {open_mpi + " OMPI_MCA_rmaps_base_mapping_policy=slot:PE=2", apart},
        {intel_mpi, unbound}};
    // PALS's daemon does not have the job's mask.
    if (job.cpus == job.machine.cpuset) launches.emplace_back(pals, apart);
    if (job.launcher_seen || job.cpus == job.machine.cpuset) {
      for (const std::string& dialect : {open_mpi, mpich, flux}) {
        launches.emplace_back(dialect, unbound);
        launches.emplace_back(dialect, apart);
      }
      launches.emplace_back(intel_mpi + " I_MPI_PIN_INFO=1", apart);
    }
    for (const auto& [dialect, masks] : launches) {
      job.dialect = dialect;
      job.masks = masks;
      const Masks planned = planned_by_each(job, {});
      INFO("trial " << trial << ", " << job.dialect << ", masks " << listed(job.masks));
      CHECK(planned.size() == ranks);
      check_apart(job, planned);
    }
  }
}

TEST_CASE("ranks divide half a node, seen from a PID namespace or not") {
  const RankRequest two{"balanced", {}, 2};
  const std::string listing = srun + slurm_list({CpuSet::parse("0-7")});
  CHECK(listed(planned_by_each(half_node(listing), two)) == "0,2 | 4,6");
  CHECK(listed(planned_by_each(half_node(listing, false), {})) == "0-3 | 4-7");
  CHECK(listed(planned_by_each(half_node(mpich, false), two)) == "0,2 | 4,6");
  const std::string refusal =
      support::error_of([] { tools::plan_as_rank(half_node(mpich, false).rank(1), {}); });
  CHECK(support::contains(refusal, "PINTICK_MASKS"));
}

TEST_CASE("PALS and Intel MPI are not trusted to have bound ranks apart") {
  for (const std::string& dialect : {pals, intel_mpi + " I_MPI_PIN_INFO=1"}) {
    Job job = half_node(dialect, false);
    CHECK(planned_by_each(job, {}).empty());
    job.masks[1] = CpuSet::parse("8-15");
    CHECK(listed(planned_by_each(job, {})) == "0-7 | 8-15");
  }
  // --cpu-bind depth, where CPUs n and n + 8 are one core.
  Job job{regular_machine(2, 4, 2), CpuSet::parse("0-15"), {{0, 1}, {2, 3}, {4, 5}}, pals};
  for (Cpu& cpu : job.machine.cpus) {
    cpu.core = cpu.id % 8;
    cpu.package = cpu.numa = cpu.l3 = cpu.core / 4;
    cpu.logical = 2 * cpu.core + cpu.id / 8;
  }
  CHECK(listed(planned_by_each(job, {})) == "0-1 | 2-3 | 4-5");
}

TEST_CASE("a true PINTICK_MASKS ends every refusal") {
  Trials trials;
  for (int trial = 0; trial < 200; ++trial) {
    Job job = trials.allocation();
    const std::size_t ranks = trials.ranks_for(job);
    const bool own = trials.coin();
    job.masks = own ? runs_of_cores(job, ranks) : Masks(ranks, job.cpus);
    std::reverse(job.masks.begin(), job.masks.end());
    job.dialect = trials.coin() ? pals : mpich;
    job.stated = own ? LaunchBinding::Masks::own : LaunchBinding::Masks::shared;
    const Masks planned = planned_by_each(job, {});
    CHECK(planned.size() == ranks);
    check_apart(job, planned);
    if (own) CHECK(listed(planned) == listed(job.masks));
  }
}

TEST_CASE("ranks divide sockets that they share in blocks or in turns, if Open MPI says which") {
  const Masks sockets{CpuSet::parse("0-7"), CpuSet::parse("8-15")};
  Job job{regular_machine(2, 4, 2), CpuSet::parse("0-15"), distribute(sockets, 4, 2), open_mpi};
  CHECK(planned_by_each(job, {}).empty());
  job.dialect = by_socket_in_blocks;
  CHECK(listed(planned_by_each(job, {})) == "0-3 | 4-7 | 8-11 | 12-15");
  job.masks.pop_back();
  CHECK(listed(planned_by_each(job, {})) == "0-3 | 4-7 | 8-15");
  job.masks = distribute(sockets, 4);
  job.dialect =
      open_mpi +
      " OMPI_MCA_rmaps_base_mapping_policy=ppr:2:socket OMPI_MCA_rmaps_base_ranking_policy=socket";
  CHECK(listed(planned_by_each(job, {})) == "0-3 | 8-11 | 4-7 | 12-15");
}

TEST_CASE("a task's GPUs are its own only if srun bound them") {
  const auto binding = [](const std::string& variables) {
    return os_detail::parse_binding(variables_of(srun + ' ' + variables, 0, 2), {}, {});
  };
  CHECK(binding("SLURM_GPUS_PER_TASK=1 CUDA_VISIBLE_DEVICES=0").own_gpus);
  CHECK(binding("SLURM_GPUS_PER_TASK=a100:2 CUDA_VISIBLE_DEVICES=0,1").own_gpus);
  CHECK(binding("SLURM_TRES_PER_TASK=cpu=4,gres/gpu=2").gpus_per_task == 2);
  CHECK(binding("SLURM_TRES_PER_TASK=gres:gpu").gpus_per_task == 1);
  CHECK_FALSE(binding("SLURM_TRES_PER_TASK=cpu=4").own_gpus);
  CHECK_FALSE(binding("SLURM_GPUS_PER_TASK=1 CUDA_VISIBLE_DEVICES=0,1").own_gpus);
  CHECK_FALSE(binding("SLURM_GPUS_PER_TASK=1 SLURM_GPU_BIND=verbose,none").own_gpus);
  CHECK_FALSE(binding("SLURM_GPUS_PER_TASK=1 SLURM_TRES_BIND=gres/gpu:none").own_gpus);
}

TEST_CASE("each launcher is known by its own variables, also inside another's job") {
  const std::pair<std::string, const char*> launchers[] = {
      {srun, "slurm"},          {cray_srun, "slurm"}, {open_mpi, "open-mpi"}, {mpich, "mpich"},
      {intel_mpi, "intel-mpi"}, {flux, "flux"},       {pals, "pals"}};
  for (const auto& launcher : launchers) {
    const std::string& dialect = launcher.first;
    Tags variables = variables_of(dialect, 2, 4);
    for (const bool inside_slurm : {false, true}) {
      INFO(dialect << (inside_slurm ? ", inside a step" : ""));
      if (inside_slurm && !variables.has("SLURM_STEP_ID")) {
        for (const char* outer : {"SLURM_STEP_ID", "SLURM_PROCID", "SLURM_LOCALID"})
          variables.set(outer, "0");
      }
      const Launch started = os_detail::parse_launch(variables);
      CHECK(started.launcher == launcher.second);
      CHECK(started.local_rank == 2);
      CHECK(started.local_size == 4);
    }
  }
}

TEST_CASE("several ranks without a local rank are refused, until the user gives one") {
  const std::string unknown = "PMI_RANK=$ PMI_SIZE=#";
  const std::string refusal =
      support::error_of([&] { tools::plan_as_rank(half_node(unknown).rank(0), {}); });
  CHECK(support::contains(refusal, "set PINTICK_LOCAL_RANK"));
  Job told = half_node(unknown + " PINTICK_LOCAL_RANK=$ PINTICK_LOCAL_SIZE=#");
  told.machine.cpuset = told.cpus;
  CHECK(listed(planned_by_each(told, {})) == "0-3 | 4-7");
}

TEST_CASE("a rank takes the GPU that its launcher bound it beside") {
  Job job{regular_machine(2, 4, 2), CpuSet::parse("0-15"), {}, ""};
  job.masks = runs_of_cores(job, 2);
  job.dialect = srun + slurm_list(job.masks);
  job.machine.gpus = {{"nvidia", "0000:01:00.0", job.masks[1]},
                      {"nvidia", "0000:81:00.0", job.masks[0]}};
  RankRequest request;
  request.restrictions.near = Near::gpu;
  const auto plan_of = [&](std::size_t number, const std::vector<Device>& visible) {
    tools::RankLaunch rank = job.rank(number);
    rank.visible_gpus = visible;
    return tools::plan_as_rank(rank, request);
  };
  CHECK(plan_of(0, job.machine.gpus).first().gpu == "0000:81:00.0");
  CHECK(plan_of(1, job.machine.gpus).first().gpu == "0000:01:00.0");

  // With one visible GPU a task and a shared mask, each goes to its own.
  job.masks = {job.cpus, job.cpus};
  job.dialect = srun + slurm_list({job.cpus}) + " SLURM_GPUS_PER_TASK=1";
  CHECK(plan_of(0, {job.machine.gpus[0]}).cpus().str() == "8-15");
  CHECK(plan_of(1, {job.machine.gpus[1]}).cpus().str() == "0-7");
}
