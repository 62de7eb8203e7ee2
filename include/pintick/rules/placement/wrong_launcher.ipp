#pragma once

#include <optional>
#include <string>

#include "pintick/catalogue/placement.hpp"
#include "pintick/records/launchers.hpp"
#include "pintick/records/process.hpp"
#include "pintick/rules/placement/wrong_launcher.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE OptionalFinding diagnose_wrong_launcher(const topology_detail::HostView& host) {
  const Process& process = *host.ranks.front().process;
  if (process.world != 1 || process.launched <= 1) return std::nullopt;
  return catalogue::WrongLauncher::error(
      "the launcher (" + process.launcher + ") started " + std::to_string(process.launched) +
          " processes, but MPI says that this one is rank 0 of 1",
      records_detail::find_launcher(process.launcher).advice.connect,
      "the launcher and the program's MPI library do not belong together");
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
