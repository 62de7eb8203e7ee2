#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "pintick/placement/named_policy.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"
#include "placement/rank_plan.hpp"

namespace pintick::cli {

// --policy, --threads, --exclude-os-core, --os-cpus, --subset, --cpus and --oversubscribe.
class PlacementOptions {
 public:
  // One policy with one thread count. 0 threads means all that a rank's share allows.
  struct Choice {
    std::string policy;
    int threads = 0;
  };

  void declare(Options& options, const std::string& default_threads = "all that its share allows");
  // As if --oversubscribe had been given.
  void allow_oversubscription() { oversubscribe_ = true; }

  // Every policy with every thread count: both options repeat, and take lists such as
  // compact,scatter and 1,2,4. Throws on a bad one, so under MPI call it inside Group::agree.
  std::vector<Choice> choices() const;
  // For commands that take one placement only.
  Choice choice() const;
  // Whether the user gave any of these options, or --threads in particular.
  bool given() const;
  bool given_besides_threads() const;
  bool threads_given() const { return !threads_.empty(); }
  bool policy_given() const { return !policies_.empty(); }
  Restrictions restrictions() const;
  tools::RankRequest request(Near device) const;

  // Collective, with errors agreed. `machine` comes from load_rank_machine().
  Plan plan_world(const Machine& machine) const;
  Plan plan_world(const Machine& machine, const Choice& chosen) const;
  // Without MPI.
  Plan plan(const Machine& machine, Ranks ranks, Near device) const;

 private:
  std::vector<std::string> policies_;
  std::vector<std::string> threads_;
  bool exclude_os_core_ = false;
  bool oversubscribe_ = false;
  std::vector<std::string> os_cpus_;
  std::vector<std::string> subset_;
  std::vector<std::string> cpus_;
};

// Plans each host of the world. `thread_count` is for each rank, or 0 for all that its share
// allows. Collective, with errors agreed.
Plan plan_hosts(const Machine& machine, const Restricted<NamedPolicy>& policy, int thread_count);

// Reads the value of --near, which may be empty.
Near parse_near(const std::string& word);

}  // namespace pintick::cli
