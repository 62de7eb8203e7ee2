#pragma once

#include "pintick/base/config.hpp"
#include "pintick/group/group.hpp"
#include "pintick/records/result.hpp"

namespace pintick::group_detail {

// Collective. `result` holds this rank's record and placement, and rank 0 gets those of all ranks.
void gather_result(const Group& group, Result& result);

}  // namespace pintick::group_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/group/gather_result.ipp"
#endif
