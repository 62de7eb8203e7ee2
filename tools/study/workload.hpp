#pragma once

#include <string>
#include <vector>

#include "pintick/records/report.hpp"

// Tells what a launch computed from how it was set to compute it.
namespace pintick::tools {

// The launches of one program on one problem.
struct Workload {
  std::string program;
  std::string problem;  // As its output or the tag `problem` names it, or else its arguments.
  std::vector<const Report*> launches{};

  std::string name() const;
};

// In the order of their first launches.
std::vector<Workload> group_workloads(const std::vector<const Report*>& launches);

// What may change its speed on the same cores: its tags, such as NCORE, and options such as -nk.
Tags get_settings(const Report& launch);
// The launch's values of the settings that are named in `varied`.
Tags select_settings(const Report& launch, const std::vector<std::string>& varied);
// The names of the settings in which the launches differ.
std::vector<std::string> list_varied_settings(const std::vector<const Report*>& launches);
// "KPAR=2 NCORE=4".
std::string format_settings(const Tags& settings);

}  // namespace pintick::tools
