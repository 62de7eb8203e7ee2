#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/cpu_lists.hpp"

// KMP_HW_SUBSET strings, such as 1s,4c@2,1t.
namespace pintick::placement_detail {

struct SubsetPart {
  std::string text{};
  Level level = Level::core;
  int count = 0;  // 0 takes all.
  int offset = 0;
  std::string kind{};  // intel_core, intel_atom or effN, for cores of a hybrid chip.
};

// In order from the top level down.
std::vector<SubsetPart> parse_subset(std::string subset);

// A count is per domain of the level named above it; cores count per package at least, and
// threads per core.
CpuSet apply_subset(const Cpus& cpus, const std::vector<SubsetPart>& parts);

}  // namespace pintick::placement_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/subset.ipp"
#endif
