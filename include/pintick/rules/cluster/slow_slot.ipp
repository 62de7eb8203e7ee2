#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/rules/cluster/slow_slot.hpp"
#include "pintick/stats/summary.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// For each slot name, host by host: its best pass over the usual rate of its fastest peer on that
// host.
inline std::map<std::string, std::vector<double>> compute_peer_ratios(
    const std::vector<SlotRecord>& slots) {
  std::map<std::string, std::vector<double>> shares;
  for (std::size_t first = 0, end = 0; first < slots.size(); first = end) {
    while (end < slots.size() && slots[end].host == slots[first].host) ++end;
    for (std::size_t i = first; i < end; ++i) {
      double peer_rate = 0;
      for (std::size_t j = first; j < end; ++j) {
        if (j != i && slots[j].kind == slots[i].kind)
          peer_rate = std::max(peer_rate, slots[j].usual());
      }
      if (peer_rate > 0) shares[slots[i].slot].push_back(slots[i].best() / peer_rate);
    }
  }
  return shares;
}

PINTICK_INLINE Findings diagnose_slow_slots(const std::vector<KernelSurvey>& surveys) {
  Findings findings;
  for (const KernelSurvey& survey : surveys) {
    const double noise = survey.noise();
    for (const auto& [slot, shares] : compute_peer_ratios(survey.slots)) {
      using Slow = catalogue::SlowSlot;
      const double min_deficit =
          shares.size() >= Slow::many_hosts ? Slow::deficit_share : Slow::few_hosts_share;
      const double margin = std::max(min_deficit, Slow::noise_factor * noise);
      std::vector<double> slow;
      for (const double share : shares) {
        if (share < 1 - margin) slow.push_back(share);
      }
      if (2 * slow.size() <= shares.size()) continue;
      const bool many = shares.size() > 1;
      findings.push_back(catalogue::SlowSlot::warning(
          survey.kernel + " on " + slot + " is " + text::percent(1 - median(slow)) +
              " slower than on the host's fastest" +
              (many ? text::format(", on %zu of %zu hosts. This is systematic.", slow.size(),
                                   shares.size())
                    : "."),
          (many ? "Excluding hosts will not help. Give " : "Give ") + slot +
              " less work, try --exclude-os-core, and have its cooling and memory checked.",
          "Its position in the machine: airflow, fewer memory modules, or system work pinned to "
          "it."));
    }
  }
  return findings;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
