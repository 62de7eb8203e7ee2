#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/region.hpp"

// The first screen of a profile: where the cores' time went. Its lists start with the largest.
namespace pintick::report_detail {

// Empty for a profile that has no split of the run.
std::string format_profile(const Profile& profile);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/profile_text.ipp"
#endif
