#pragma once

#include "pintick/base/config.hpp"

namespace pintick::group_detail {

void sleep_for(double seconds);

}  // namespace pintick::group_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/group/sleep.ipp"
#endif
