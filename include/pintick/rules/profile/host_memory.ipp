#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/rules/profile/host_memory.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Findings diagnose_host_swapping(const std::vector<HostUsage>& hosts,
                                               double run_seconds) {
  const auto short_of_memory = [](const HostUsage& host) {
    return host.available_bytes < catalogue::Swapping::available_share * host.peak_bytes;
  };
  const HostUsage* worst = nullptr;
  std::vector<std::string> names;
  for (const HostUsage& host : hosts) {
    const double per_rank = static_cast<double>(host.major_faults) / host.ranks;
    if (per_rank < std::max(catalogue::Swapping::run_faults,
                            catalogue::Swapping::slow_per_second * run_seconds))
      continue;
    names.push_back(host.host);
    if (worst == nullptr || host.major_faults > worst->major_faults) worst = &host;
  }
  if (worst == nullptr) return {};
  const bool heavy = static_cast<double>(worst->major_faults) >=
                     catalogue::Swapping::heavy_run_faults * worst->ranks;
  std::string message = text::format(
      "Host %s waited for the disk in %s during %s, with %s a rank at the peak and %s available.",
      worst->host.c_str(), text::count(worst->major_faults, "major fault").c_str(),
      text::seconds(run_seconds).c_str(), text::bytes(worst->peak_bytes / worst->ranks).c_str(),
      text::bytes(worst->available_bytes).c_str());
  if (names.size() > 1) message += " So did " + text::count(names.size() - 1, "other host") + '.';
  return {catalogue::Swapping::warning_if(
      short_of_memory(*worst) || heavy, message,
      "Use fewer ranks a host or a smaller problem, or raise the job's memory limit.",
      "Memory is being swapped, or a mapped file is not in the page cache.", names)};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
