#pragma once

#include <cstddef>
#include <string>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/restrictions.hpp"
#include "pintick/topology/machine.hpp"

// The remedies that a plan's errors and notes offer, in terms of the caller's interface.
namespace pintick::placement_detail {

struct Wording {
  const char* fewer;
  const char* oversubscribe;
  const char* keep_os_core;
  const char* drop_near;
  const char* before_threads;
  const char* after_threads;

  std::string threads(std::size_t count) const;
};

const Wording& wording_for(Caller caller);

std::string widening_hint(const Machine& machine, const CpuSet& mask);

}  // namespace pintick::placement_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/wording.ipp"
#endif
