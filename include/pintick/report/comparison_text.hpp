#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/comparison.hpp"
#include "pintick/records/report.hpp"

namespace pintick {

// A report of both measurements, with the verdict in `about`.
Report to_report(const Comparison& comparison);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/comparison_text.ipp"
#endif
