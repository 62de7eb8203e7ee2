#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"

// The CPUs that an OpenMP binding variable names.
namespace pintick::rules_detail {

// Empty for a value that cannot be read: the runtime reports those itself.
CpuSet parse_binding_cpus(const std::string& variable, const std::string& value);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/placement/pin_lists.ipp"
#endif
