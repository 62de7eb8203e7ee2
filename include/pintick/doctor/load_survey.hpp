#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/doctor/allocation.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/load.hpp"

namespace pintick::doctor_detail {

// The whole job sleeps while each host's leader watches. Rank 0 gets every host's load, or
// none after an interruption.
std::vector<records_detail::Load> sample_load(const Allocation& job, double seconds);

// The load is sampled early and late in the survey, and reported only if both samples show it.
Findings lasting_load(const std::vector<records_detail::Load>& earlier,
                      const std::vector<records_detail::Load>& later);

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/load_survey.ipp"
#endif
