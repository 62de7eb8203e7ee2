#pragma once

#include <string>
#include <vector>

#include "pintick/os/launch/launch_binding.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::tools {

// One rank among those that a launcher started, which must decide without talking to the others.
struct RankLaunch {
  Machine machine;  // Its `allowed` is the rank's mask, and its `gpus` are all those on the bus.
  Launch started;
  LaunchBinding binding;
  std::vector<Device> visible_gpus{};  // What the rank may choose from, with unique `pci` texts.
};

// What the rank is asked for. All of a host's ranks must ask for the same.
struct RankRequest {
  std::string policy = "balanced";
  Restrictions restrictions{};
  int threads = 0;
};

// The plan speaks for this rank, and keeps inside its mask unless the request names CPUs. No other
// rank's plan has any of its CPUs. Throws Error, with the remedy, where that cannot be made sure
// of.
Plan plan_as_rank(const RankLaunch& rank, const RankRequest& request);

// Throws Error unless the launcher says which of the host's ranks this is.
void require_local_rank(const Launch& started);

}  // namespace pintick::tools
