#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/placement/kmp_setting.hpp"
#include "pintick/records/process.hpp"
#include "pintick/rules/placement/conflicting_settings.hpp"
#include "pintick/rules/placement/pin_lists.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline bool is_binding_disabled(const Process& process) {
  return text::lower(process.environment.get("OMP_PROC_BIND")) == "false";
}

// The binding variables that are set, starting with the one that the process's runtime obeys.
inline std::vector<std::string> list_binding_variables(const Process& process) {
  const char* intel[] = {"KMP_AFFINITY", "GOMP_CPU_AFFINITY", "OMP_PLACES", "OMP_PROC_BIND"};
  const char* gnu[] = {"OMP_PLACES", "GOMP_CPU_AFFINITY", "OMP_PROC_BIND", "KMP_AFFINITY"};
  if (is_binding_disabled(process)) std::swap(gnu[0], gnu[2]);
  std::vector<std::string> names;
  for (const char* name : process.runtime == "libgomp" ? gnu : intel) {
    const std::string value = text::lower(process.environment.get(name));
    if (!value.empty() && !placement_detail::one_of(value, "verbose noverbose"))
      names.push_back(name);
  }
  return names;
}

inline OptionalFinding diagnose_overridden_variables(const Process& process,
                                                     const std::vector<std::string>& names) {
  const auto setting = [&](const std::string& name) {
    return name + '=' + text::quoted(process.environment.get(name));
  };
  std::vector<std::string> ignored;
  for (const std::string& name : names) {
    // OMP_PROC_BIND says how to use a list of places, and does not conflict with one.
    const bool partner = name == "OMP_PROC_BIND" && !is_binding_disabled(process) &&
                         (names.front() == "OMP_PLACES" || process.runtime == "libgomp");
    if (name != names.front() && !partner) ignored.push_back(name);
  }
  if (!ignored.empty()) {
    return catalogue::ConflictingSettings::warning(
        setting(names.front()) + " and " + setting(ignored.front()) + " are both set; in " +
            process.runtime + ", " + names.front() + " wins",
        "unset " + text::join(ignored, " ") +
            ", or keep only OMP_PLACES and OMP_PROC_BIND, which every runtime obeys");
  }
  if (names.front() != "KMP_AFFINITY" || process.runtime != "libgomp") return std::nullopt;
  return catalogue::ConflictingSettings::note(
      setting("KMP_AFFINITY") + " is set, but libgomp ignores it",
      "put `pintick run --policy " +
          text::shell_word("kmp:" + process.environment.get("KMP_AFFINITY")) +
          " --` before the program");
}

PINTICK_INLINE OptionalFinding
diagnose_conflicting_settings(const topology_detail::HostView& host) {
  for (const topology_detail::RankView& rank : host.ranks) {
    const Process& process = *rank.process;
    const std::vector<std::string> names = list_binding_variables(process);
    if (names.empty() || process.runtime.empty()) continue;
    OptionalFinding candidate = diagnose_overridden_variables(process, names);
    const CpuSet usable =
        process.launch_mask.empty() ? host.cpuset : (process.launch_mask & host.cpuset) | rank.cpus;
    const CpuSet rejected =
        parse_binding_cpus(names.front(), process.environment.get(names.front())) - usable;
    const bool obeyed = process.runtime != "libgomp" || names.front() != "KMP_AFFINITY";
    if (!rejected.empty() && obeyed) {
      const std::string message = names.front() + " names CPU " + rejected.str() + ", which " +
                                  format_rank(rank) + " may not use";
      if (candidate) {
        candidate->message += "; " + message;
      } else {
        candidate = catalogue::ConflictingSettings::warning(
            message,
            "set OMP_PLACES=cores instead of a list, or name only the rank's own "
            "CPUs; the job has " +
                host.cpuset.str());
      }
    }
    if (candidate) return candidate;
  }
  return std::nullopt;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
