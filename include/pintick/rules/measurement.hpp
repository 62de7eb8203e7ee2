#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/result.hpp"

namespace pintick {

// What a result's own evidence says about it. The loop has already put these in result.findings.
Findings diagnose_measurement(const Result& result);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/measurement.ipp"
#endif
