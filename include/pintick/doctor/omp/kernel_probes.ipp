#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <utility>

#include "pintick/base/read_file.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/doctor/omp/kernel_probes.hpp"
#include "pintick/kernels/omp/dgemm_bench.hpp"
#include "pintick/measure/loop_options.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/procfs/parse.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/rules/cluster/slot_record.hpp"
#include "pintick/rules/measurement/swapping.hpp"
#include "pintick/rules/measurement/throttled.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE Plan select_threads(Plan plan, const CpuSet& cpus) {
  const auto elsewhere = [&](const ThreadPlace& place) {
    return place.rank != plan.rank || !cpus.contains(place.cpus.front());
  };
  plan.placement.erase(std::remove_if(plan.placement.begin(), plan.placement.end(), elsewhere),
                       plan.placement.end());
  return plan;
}

PINTICK_INLINE KernelProbes::KernelProbes(const Machine& machine, const Plan& plan,
                                          std::function<bool()> interrupted)
    : machine_(machine), plan_(plan), interrupted_(std::move(interrupted)) {
  std::set<int> packages;
  std::set<int> nodes;
  for (const Cpu& cpu : machine.cpus) {
    packages.insert(cpu.package);
    nodes.insert(cpu.numa);
  }
  for (const Cpu& cpu : machine.cpus) {
    const std::string name = nodes.size() > packages.size()
                                 ? "NUMA node " + std::to_string(cpu.numa)
                                 : "socket " + std::to_string(cpu.package);
    Slot& slot = slots_[name + (cpu.kind > 0 ? ", core kind " + std::to_string(cpu.kind) : "")];
    slot.cpus.insert(cpu.id);
    slot.kind = model_ + '/' + std::to_string(cpu.kind);
  }
}

PINTICK_INLINE std::vector<mpi::NodeProbe> KernelProbes::probes() {
  const auto of_each_slot = [this](auto rate_of) {
    return [this, rate_of](double seconds) {
      std::vector<std::pair<const std::string, Slot>*> used;
      for (auto& entry : slots_) {
        if (select_threads(plan_, entry.second.cpus).threads() > 0) used.push_back(&entry);
      }
      std::vector<SlotRate> rates;
      for (auto* entry : used) {
        if (interrupted()) break;
        Slot& slot = entry->second;
        const Plan part = select_threads(plan_, slot.cpus);
        const double rate = rate_of(part, slot, seconds / static_cast<double>(used.size()));
        rates.push_back({entry->first, rate, part.threads(), slot.kind});
      }
      return rates;
    };
  };
  return {{"dgemm", "flop/s", of_each_slot([this](const Plan& part, Slot&, double seconds) {
             return dgemm(part, seconds).rate();
           }),
           BoundBy::compute},
          {"triad", "B/s", of_each_slot([this](const Plan& part, Slot& slot, double seconds) {
             return triad(part, slot, seconds).rate();
           }),
           BoundBy::memory}};
}

PINTICK_INLINE Result KernelProbes::dgemm(const Plan& part, double seconds) {
  const omp::ScopedPin pin{part};
  // Each thread gets some 10 ms of work, however many there are.
  const auto blocks = static_cast<std::ptrdiff_t>(std::cbrt(part.threads()) * 12);
  return accumulate_evidence(omp::DgemmBench{48 * blocks}.measure(loop(seconds)));
}

PINTICK_INLINE Findings KernelProbes::gather_findings(const Group& group) const {
  RankResult local{group.rank(), group.host_name(), {}, evidence_};
  const std::vector<RankResult> ranks = group.gather(local);
  Findings failures = validation_failures_;
  for (Finding& finding : failures) {
    finding.hosts = {local.host};
    finding.message = "On " + local.host + ", " + finding.message;
  }
  Findings findings = group.concatenate(failures);
  for (const Findings& found :
       {rules_detail::diagnose_throttling(ranks), rules_detail::diagnose_swapping(ranks)}) {
    findings.insert(findings.end(), found.begin(), found.end());
  }
  return findings;
}

PINTICK_INLINE Loop<MonotonicClock, NoSync, KernelProbes::UntilInterrupted> KernelProbes::loop(
    double seconds) const {
  return Loop{MonotonicClock{}, NoSync{}, UntilInterrupted{seconds, this}, LoopOptions{1, 1}};
}

PINTICK_INLINE std::string KernelProbes::read_processor_model() {
  return std::string(os_detail::find_cpu_model(base_detail::read_file("/proc/cpuinfo")));
}

PINTICK_INLINE Result KernelProbes::triad(const Plan& part, Slot& slot, double seconds) {
  const omp::ScopedPin pin{part};
  if (!slot.stream) {
    const double share = part.threads() / static_cast<double>(plan_.placement.size());
    const auto whole = static_cast<double>(
        omp::StreamBench::array_bytes_for(machine_.caches.last_level_total_bytes));
    // Three arrays, in at most half of the free memory.
    slot.stream.emplace(static_cast<std::size_t>(share * std::min(whole, free_bytes_ / 6)));
  }
  return accumulate_evidence(slot.stream->measure(loop(seconds)));
}

PINTICK_INLINE Result KernelProbes::accumulate_evidence(Result result) {
  const Evidence& seen = result.ranks.front().evidence;
  evidence_.seconds += seen.seconds;
  evidence_.throttled_seconds += seen.throttled_seconds;
  evidence_.throttled_periods += seen.throttled_periods;
  evidence_.major_faults += seen.major_faults;
  if (seen.major_faults > 0) evidence_.available_bytes = seen.available_bytes;
  for (const Finding& finding : result.findings) {
    if (finding.id != catalogue::ValidationFailed::id || !validation_failures_.empty()) continue;
    validation_failures_.push_back(finding);
  }
  return result;
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
