#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/rules/cluster/foreign_load.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE Findings diagnose_foreign_load(const records_detail::Load& earlier,
                                              const records_detail::Load& later) {
  std::vector<std::string> descriptions;
  std::size_t persistent_count = 0;
  for (const records_detail::BusyProcess& process : later.processes) {
    const auto same = [&](const records_detail::BusyProcess& other) {
      return other.pid == process.pid;
    };
    if (std::ranges::none_of(earlier.processes, same) || ++persistent_count > 4) continue;
    const std::string process_name = process.pid == 0 ? "hidden or short-lived work"
                                                      : text::quoted(process.name) + " (pid " +
                                                            std::to_string(process.pid) + ')';
    descriptions.push_back(process_name + " uses " + text::percent(process.cpus_used) +
                           " of a CPU, on CPU " + process.cpus.str());
  }
  if (persistent_count == 0) return {};
  if (persistent_count > descriptions.size())
    descriptions.push_back("and " + std::to_string(persistent_count - descriptions.size()) +
                           " more");
  return {catalogue::ForeignLoad::warning(
      "On " + later.host + ", while this job sleeps, " + text::join(descriptions, "; ") + '.',
      "End it if it is yours. Otherwise leave the host out, or pin to other CPUs with --cpus.",
      "A process left over from an earlier job, or a host that is shared.", {later.host})};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
