#include "placement/rank_plan.hpp"

#include <algorithm>
#include <optional>

#include "pintick/base/error.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/placement/plan.hpp"
#include "placement/domains.hpp"
#include "placement/rank_masks.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

class RankPlanner {
 public:
  RankPlanner(const RankLaunch& rank, const RankRequest& request)
      : launch_(rank),
        request_(request),
        own_(rank.machine.allowed),
        rank_(static_cast<std::size_t>(rank.started.local_rank)),
        ranks_(static_cast<std::size_t>(rank.started.local_size)) {}

  Plan run() const {
    const std::optional<RankMasks> masks =
        infer_rank_masks(launch_.machine, launch_.started, launch_.binding);
    if (request_.policy.starts_with("list:") || request_.restrictions.cpus)
      return plan_named_cpus(masks);
    if (masks && masks->certain) return plan_near_devices(*masks);
    // A part for each of the host's ranks is safe whoever shares the mask.
    const RankMasks all_shared{std::vector<CpuSet>(ranks_, own_), rank_};
    if (request_.restrictions.near == Near::nothing && request_.threads > 0) {
      if (auto planned = plan_exclusive_cores(all_shared, {})) return *planned;
    }
    if (masks) return plan_near_devices(*masks);
    if (request_.restrictions.oversubscribe) return plan_near_devices({{own_}, 0});
    const std::string& unbinding = launch_.binding.unbinding;
    throw Error(tools::format(
        "local rank {} of {} was started on CPU {} and cannot tell which other ranks were too; "
        "{}set PINTICK_MASKS=own if each rank has a mask of its own, or PINTICK_MASKS=shared if "
        "all have the same",
        rank_, ranks_, own_.str(), unbinding.empty() ? "" : "launch with " + unbinding + ", or "));
  }

 private:
  // Without `gpus`, a plan that was asked to be near GPUs is not.
  Plan plan_with(const RankMasks& masks, const std::vector<Device>& gpus) const {
    Machine machine = launch_.machine;
    machine.gpus = gpus;
    Restricted<NamedPolicy> policy{NamedPolicy(request_.policy), request_.restrictions};
    Near& device = policy.restrictions.near;
    if (device == Near::gpu && gpus.empty()) device = Near::nothing;
    if (device == Near::nic && masks.masks.size() < ranks_ && !machine.nics.empty())
      machine.nics = {nearest(machine.nics)};
    Plan planned = plan(machine, masks.masks, policy, Threads{request_.threads});
    planned.rank = static_cast<int>(masks.rank);
    return planned;
  }

  // The plan, if every thread has a core to itself in it.
  std::optional<Plan> plan_exclusive_cores(const RankMasks& masks,
                                           const std::vector<Device>& gpus) const {
    const auto threads = static_cast<std::size_t>(std::max(request_.threads, 1));
    if (masks.masks.size() * threads > count_cores(launch_.machine, masks.masks.front())) return {};
    try {
      return plan_with(masks, gpus);
    } catch (const Error&) {
      return {};  // The restrictions leave too few.
    }
  }

  // The user's CPUs hold for the host, so every rank makes the same plan, whatever its mask.
  Plan plan_named_cpus(const std::optional<RankMasks>& masks) const {
    const CpuSet offered = ranks_ > 1 ? get_job_cpus(launch_.machine, launch_.binding) : own_;
    const std::string& unbinding = launch_.binding.unbinding;
    Plan planned = plan_near_devices({std::vector<CpuSet>(ranks_, offered), rank_});
    if (own_.contains(planned.cpus()) || (masks && masks->shared())) return planned;
    throw Error(tools::format("CPU {} is outside the launch mask {}; start the ranks unbound{}",
                              (planned.cpus() - own_).str(), own_.str(),
                              unbinding.empty() ? "" : ", with " + unbinding));
  }

  // Ranks beside the same devices take them in turn.
  Device nearest(const std::vector<Device>& devices) const {
    for (const Domain reach : {&Cpu::id, &Cpu::numa, &Cpu::package}) {
      const CpuSet around = expand_to_domains(launch_.machine, launch_.machine.cpuset, own_, reach);
      std::vector<Device> near;
      std::copy_if(devices.begin(), devices.end(), std::back_inserter(near),
                   [&](const Device& device) { return !(device.cpus & around).empty(); });
      if (!near.empty()) return near[rank_ % near.size()];
    }
    return devices[rank_ % devices.size()];
  }

  Plan plan_near_devices(const RankMasks& masks) const {
    const std::vector<Device>& visible = launch_.visible_gpus;
    if (request_.restrictions.near != Near::gpu) return plan_with(masks, {});
    if (masks.masks.size() < ranks_) return plan_with(masks, {nearest(visible)});
    if (ranks_ == 1 || launch_.binding.same_gpus || sees_whole_bus())
      return plan_with(masks, visible);

    const Device gpu = find_matching_gpu(masks);
    Plan planned =
        masks.shared() ? plan_near_private_gpu(masks, gpu) : plan_with({{own_}, 0}, {gpu});
    for (ThreadPlace& place : planned.placement) place.gpu = gpu.pci;
    return planned;
  }

  bool sees_whole_bus() const {
    const std::vector<Device>& bus = launch_.machine.gpus;
    // With no GPU's place known, all are equally near, and the ranks cannot disagree.
    return bus.empty() || (launch_.visible_gpus.size() == bus.size() && !launch_.binding.own_gpus);
  }

  // The GPU that this rank would get if all saw the same.
  Device find_matching_gpu(const RankMasks& masks) const {
    Machine machine = launch_.machine;
    machine.gpus = launch_.visible_gpus;
    Plan matched =
        plan(machine, masks.masks, oversubscribe(near(Compact{}, Near::gpu)), Threads{1});
    matched.rank = static_cast<int>(masks.rank);
    return *std::ranges::find_if(machine.gpus,
                                 [&](const Device& gpu) { return gpu.pci == matched.first().gpu; });
  }

  // The ranks share a mask, and none knows which GPUs the others see.
  Plan plan_near_private_gpu(const RankMasks& masks, const Device& gpu) const {
    const std::vector<Device>& bus = launch_.machine.gpus;
    const auto sharers =
        static_cast<std::size_t>(std::count(masks.masks.begin(), masks.masks.end(), own_));
    const auto on_bus =
        std::ranges::find_if(bus, [&](const Device& known) { return known.pci == gpu.pci; });
    // With a GPU of the bus for each rank and no two alike, each takes the CPUs of its GPU.
    if (launch_.binding.own_gpus && sharers == ranks_ && bus.size() == ranks_ &&
        on_bus != bus.end())
      return plan_with({masks.masks, static_cast<std::size_t>(on_bus - bus.begin())}, bus);

    // Otherwise each keeps room for all the others beside its GPU, if every GPU has that room.
    const auto before = static_cast<std::size_t>(std::count(
        masks.masks.begin(), masks.masks.begin() + static_cast<std::ptrdiff_t>(masks.rank), own_));
    const auto beside = [&](const Device& device) {
      return plan_exclusive_cores({std::vector<CpuSet>(sharers, device.cpus & own_), before}, {});
    };
    const auto has_room = [&](const Device& device) {
      const auto nested = [&](const Device& other) {
        return other.cpus != device.cpus && !(other.cpus & device.cpus).empty();
      };
      return std::ranges::none_of(bus, nested) && beside(device);
    };
    const bool near = on_bus != bus.end() && std::ranges::all_of(bus, has_room);
    Plan planned = near ? *beside(gpu) : plan_with(masks, {});
    const char* remedy =
        "let all ranks see all of the job's GPUs, or have the launcher bind each rank to CPUs of "
        "its own";
    const char* cause = "the ranks share a mask, and none can tell which GPU another sees";
    if (!gpu.cpus.contains(planned.cpus())) {
      planned.findings.push_back(catalogue::GpuFar::note(
          tools::format("the host's rank {} does not run beside its GPU", rank_), remedy, cause));
    } else if (near && request_.threads == 0 && !gpu.cpus.contains(own_)) {
      planned.findings.push_back(catalogue::UnusedCores::note(
          "each rank leaves room for all the others beside its GPU", remedy, cause));
    }
    return planned;
  }

  const RankLaunch& launch_;
  const RankRequest& request_;
  const CpuSet& own_;
  std::size_t rank_;
  std::size_t ranks_;
};

}  // namespace

void require_local_rank(const Launch& started) {
  if (started.local_known && started.local_rank < started.local_size &&
      started.local_size <= max_cpus)
    return;
  const std::string launcher =
      "the launcher" + (started.launcher.empty() ? "" : " (" + started.launcher + ')');
  throw Error((started.local_known ? tools::format("{} calls this rank {} of {} on its host",
                                                   launcher, started.local_rank, started.local_size)
                                   : launcher + " does not say which of its host's ranks this is") +
              "; set PINTICK_LOCAL_RANK to each rank's number on its host, from 0, and "
              "PINTICK_LOCAL_SIZE to how many ranks the host has");
}

Plan plan_as_rank(const RankLaunch& rank, const RankRequest& request) {
  require_local_rank(rank.started);
  return RankPlanner(rank, request).run();
}

}  // namespace pintick::tools
