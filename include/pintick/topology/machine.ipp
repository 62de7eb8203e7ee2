#pragma once

#include "pintick/topology/machine.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE Layout Machine::layout() const { return {{host}, cpus, cpuset, gpus, nics}; }

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
