#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"

namespace pintick::rules_detail {

Finding make_out_of_time_finding(const Result& result, double budget);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/measurement/out_of_time.ipp"
#endif
