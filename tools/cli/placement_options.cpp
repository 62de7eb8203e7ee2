#include "placement_options.hpp"

#include "parse_count.hpp"
#include "pintick/group/per_host.hpp"
#include "pintick/placement/plan.hpp"
#include "support/format.hpp"
#include "world.hpp"

namespace pintick::cli {
namespace {

// Commas separate plain names, but belong to a list: or kmp: policy once one has begun.
std::vector<std::string> split_policies(const std::string& value) {
  std::vector<std::string> policies;
  for (const std::string& part : text::split(value, ',')) {
    const std::string word = text::lower(text::trim(part));
    const std::string open = policies.empty() ? "" : text::lower(text::trim(policies.back()));
    const bool plain = word == "compact" || word == "scatter" || word == "balanced";
    const bool starts_policy = word.starts_with("list:") || word.starts_with("kmp:");
    if (!starts_policy && (open.starts_with("kmp:") || (open.starts_with("list:") && !plain))) {
      policies.back() += ',' + part;
    } else {
      policies.push_back(part);
    }
  }
  return policies;
}

int parse_threads(const std::string& argument) {
  const std::optional<int> count = parse_count(text::trim(argument));
  if (count && *count >= 1 && *count <= max_cpus) return *count;
  throw Error(tools::format("--threads must be a whole number from 1 to {}, got {}", max_cpus,
                            text::quoted(argument)));
}

// As the plan of a job of one rank.
Plan extract_local_plan(const Plan& plan) {
  Plan local{{}, plan.layout, plan.findings};
  for (const ThreadPlace& place : plan.placement) {
    if (place.rank != plan.rank) continue;
    local.placement.push_back(place);
    local.placement.back().rank = 0;
  }
  return local;
}

}  // namespace

void PlacementOptions::declare(Options& options, const std::string& default_threads) {
  options.option("--policy", policies_,
                 "compact, scatter, balanced, list:3,1,8-11 or kmp:STRING. Where threads are "
                 "placed, the default is balanced");
  options.suggest({"compact", "scatter", "balanced"});
  options.option("--threads", threads_, "Threads for each rank. Default: " + default_threads);
  options.flag("--exclude-os-core", exclude_os_core_, "Leave out the core that holds CPU 0");
  options.option("--os-cpus", os_cpus_, "Leave out the cores that hold these CPUs instead");
  options.option("--subset", subset_, "Use part of the machine, as in KMP_HW_SUBSET: 1s,4c@2,1t");
  options.option("--cpus", cpus_, "Use only these CPUs, as in 0-3,8");
  options.flag("--oversubscribe", oversubscribe_, "Allow more threads than CPUs");
}

std::vector<PlacementOptions::Choice> PlacementOptions::choices() const {
  std::vector<std::string> policies;
  for (const std::string& value : policies_) {
    for (const std::string& name : split_policies(value))
      policies.push_back(NamedPolicy(name).name());
  }
  if (policies.empty()) policies = {"balanced"};
  std::vector<int> counts;
  for (const std::string& value : threads_) {
    for (const std::string& word : text::split(value, ',')) counts.push_back(parse_threads(word));
  }
  if (counts.empty()) counts = {0};
  if (policies.size() * counts.size() > 1024) {
    throw Error("that makes more than 1024 placements; give fewer policies or thread counts");
  }
  std::vector<Choice> all;
  for (const std::string& policy : policies) {
    for (const int threads : counts) all.push_back({policy, threads});
  }
  return all;
}

PlacementOptions::Choice PlacementOptions::choice() const {
  const std::vector<Choice> all = choices();
  if (all.size() > 1)
    throw Error("this command takes one placement; give one --policy and --threads");
  return all.front();
}

bool PlacementOptions::given() const { return threads_given() || given_besides_threads(); }

bool PlacementOptions::given_besides_threads() const {
  return exclude_os_core_ || oversubscribe_ || !policies_.empty() || !os_cpus_.empty() ||
         !subset_.empty() || !cpus_.empty();
}

Restrictions PlacementOptions::restrictions() const {
  Restrictions chosen;
  if (!cpus_.empty()) chosen.cpus = CpuSet::parse(text::join(cpus_, ","));
  chosen.subset = text::join(subset_, ",");
  if (!subset_.empty() && chosen.subset.empty()) {
    throw Error("--subset is empty; write it like 1s,4c@2,1t");
  }
  if (exclude_os_core_) chosen.os_cpus = {0};
  if (!os_cpus_.empty()) chosen.os_cpus = CpuSet::parse(text::join(os_cpus_, ","));
  chosen.oversubscribe = oversubscribe_;
  chosen.caller = Caller::command_line;
  return chosen;
}

tools::RankRequest PlacementOptions::request(Near device) const {
  tools::RankRequest request{choice().policy, restrictions(), choice().threads};
  request.restrictions.near = device;
  return request;
}

Plan PlacementOptions::plan_world(const Machine& machine) const {
  Choice chosen;
  get_world().agree([&] { chosen = choice(); });
  return plan_world(machine, chosen);
}

Plan PlacementOptions::plan_world(const Machine& machine, const Choice& chosen) const {
  if (is_isolated_rank() && launch().local_known && !machine.host.empty()) {
    return extract_local_plan(tools::plan_as_rank({machine, launch(), launch_binding()},
                                                  {chosen.policy, restrictions(), chosen.threads}));
  }
  Restricted<NamedPolicy> policy{NamedPolicy("balanced")};
  get_world().agree([&] { policy = {NamedPolicy(chosen.policy), restrictions()}; });
  return plan_hosts(machine, policy, chosen.threads);
}

Plan PlacementOptions::plan(const Machine& machine, Ranks ranks, Near device) const {
  const Choice chosen = choice();
  const Restricted<NamedPolicy> policy{NamedPolicy(chosen.policy), restrictions()};
  return pintick::plan(machine, near(policy, device), Threads{chosen.threads}, ranks);
}

Plan plan_hosts(const Machine& machine, const Restricted<NamedPolicy>& policy, int thread_count) {
  return group_detail::plan_group(get_world(), machine, placement_detail::make_policy_ref(policy),
                                  Threads{thread_count});
}

Near parse_near(const std::string& word) {
  return word == "gpu" ? Near::gpu : word == "nic" ? Near::nic : Near::nothing;
}

}  // namespace pintick::cli
