#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/load.hpp"

namespace pintick::rules_detail {

// Two samples of one host, some time apart. A process that is in only one sample is ignored.
Findings diagnose_foreign_load(const records_detail::Load& earlier,
                               const records_detail::Load& later);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/foreign_load.ipp"
#endif
