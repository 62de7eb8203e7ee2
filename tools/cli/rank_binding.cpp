#include "rank_binding.hpp"

#include <cstdlib>
#include <optional>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/placement/emit.hpp"
#include "placement/domains.hpp"

namespace pintick::cli {
namespace {

// The outermost level of OMP_NUM_THREADS. 0 if it is not set.
int read_omp_num_threads() {
  const char* variable = std::getenv("OMP_NUM_THREADS");
  const std::string value = text::trim(variable ? variable : "");
  if (value.empty()) return 0;
  char* rest = nullptr;
  const long threads = std::strtol(value.c_str(), &rest, 10);
  if (threads < 1 || threads > max_cpus || (*rest != '\0' && text::trim(rest).front() != ',')) {
    throw Error("OMP_NUM_THREADS is " + text::quoted(value) +
                "; set it to a whole number from 1, or give --threads");
  }
  return static_cast<int>(threads);
}

bool user_binds_threads() {
  const char* policy = std::getenv("OMP_PROC_BIND");
  return policy ? text::lower(text::trim(policy)) != "false" : std::getenv("OMP_PLACES") != nullptr;
}

// A team inside the rank's share, as the host's plan would place it.
Plan team_within(const Plan& shares, const tools::RankLaunch& rank,
                 const tools::RankRequest& request) {
  tools::RankLaunch alone{rank.machine, {}, {}};
  alone.machine.allowed = shares.cpus();
  tools::RankRequest inside{request.policy, {}, request.threads};
  if (rank.started.local_size > 1) {
    for (const CpuSet& node : tools::list_domains(rank.machine, shares.cpus(), &Cpu::numa)) {
      if (tools::count_cores(rank.machine, node) < static_cast<std::size_t>(request.threads))
        continue;
      alone.machine.allowed = node;
      break;
    }
  }
  Plan team = tools::plan_as_rank(alone, inside);
  for (ThreadPlace& place : team.placement) {
    place.gpu = shares.first().gpu;
    place.nic = shares.first().nic;
  }
  return team;
}

std::optional<Plan> try_plan(const tools::RankLaunch& rank, const tools::RankRequest& request) {
  try {
    return tools::plan_as_rank(rank, request);
  } catch (const Error&) {
    return {};
  }
}

// Whether every rank that the plan knows of has a core for each thread.
bool all_have_cores(Plan shares, const Machine& machine, int threads) {
  const int last = shares.placement.back().rank;
  for (shares.rank = 0; shares.rank <= last; ++shares.rank) {
    if (tools::count_cores(machine, shares.cpus()) < static_cast<std::size_t>(threads))
      return false;
  }
  return true;
}

void export_variable(const char* name, const std::string& value) {
  ::setenv(name, value.c_str(), 1);
}

}  // namespace

RankBinding RankBinding::choose(const tools::RankLaunch& rank, tools::RankRequest request,
                                std::optional<Bind> requested_bind, Bind default_bind,
                                bool keep_share) {
  const bool named = request.policy.find(':') != std::string::npos;
  const Bind bind =
      requested_bind.value_or(named || user_binds_threads() ? Bind::workers : default_bind);
  const int exported = request.threads == 0 ? read_omp_num_threads() : 0;
  if (exported == 0) {
    const Plan plan = tools::plan_as_rank(rank, request);
    return {plan, plan.cpus(), bind};
  }
  // The ranks' counts may differ, so their shares depend on a count only if they must.
  const std::optional<Plan> shares = try_plan(rank, request);
  const tools::RankRequest without_count = request;
  request.threads = exported;
  if (shares && !named && all_have_cores(*shares, rank.machine, exported)) {
    const Plan team = team_within(*shares, rank, request);
    const CpuSet nodes =
        tools::expand_to_domains(rank.machine, shares->cpus(), team.cpus(), &Cpu::numa);
    const CpuSet share = rank.started.local_size > 1 ? nodes : shares->cpus();
    if (!keep_share || share == team.cpus()) return {team, team.cpus(), bind, false};
    // The spare CPUs may be for child processes, whose teams would all take the same places.
    return {team, share, requested_bind || user_binds_threads() ? bind : Bind::rank, false};
  }
  if (const auto plan = try_plan(rank, request)) return {*plan, plan->cpus(), bind, false};

  Plan oversubscribed = tools::plan_as_rank(rank, without_count);
  oversubscribed.findings = {catalogue::Oversubscribed::warning(
      "OMP_NUM_THREADS asks for " + text::count(static_cast<std::size_t>(exported), "thread") +
          " and a rank has " + text::count(oversubscribed.cpus().size(), "CPU") +
          ", so only the ranks are bound",
      "lower it, or give --threads")};
  return {oversubscribed, oversubscribed.cpus(), Bind::rank, false};
}

void RankBinding::apply() const {
  // The kernel leaves a thread where it is if it may, and between isolated CPUs always.
  pin_thread(plan.first().cpus);
  pin_thread(cpus);
  export_variable("PINTICK_CPUS", cpus.str());
  if (sets_threads) export_variable("OMP_NUM_THREADS", std::to_string(plan.threads()));
  // These libraries would bind the rank again inside MPI_Init.
  export_variable("MV2_ENABLE_AFFINITY", "0");
  export_variable("MVP_ENABLE_AFFINITY", "0");
  export_variable("I_MPI_PIN", "off");
  for (const char* inherited : {"OMP_PLACES", "OMP_PROC_BIND", "KMP_AFFINITY", "KMP_HW_SUBSET",
                                "KMP_PLACE_THREADS", "GOMP_CPU_AFFINITY"})
    ::unsetenv(inherited);
  if (bind == Bind::rank) return;

  // The runtime binds the first thread, whose mask all other threads and children inherit.
  Plan places = plan;
  for (ThreadPlace& place : places.placement) {
    if (bind == Bind::workers && place.thread == 0) place.cpus = cpus;
  }
  export_variable("OMP_PLACES", emit::omp_places(places));
  export_variable("OMP_PROC_BIND", "close");
}

}  // namespace pintick::cli
