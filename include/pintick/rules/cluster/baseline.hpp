#pragma once

#include <cstddef>

#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"
#include "pintick/rules/cluster/host_differs.hpp"

// Compares a survey with an earlier one, which finds what peers cannot show: that all are slow.
namespace pintick::rules_detail {

bool is_survey(const Report& report);

Findings compare_with_baseline(const Report& now, const Report& before, std::size_t machines);

// What most hosts have, as "text" or "text=amount" under "usual NAME". A later survey reads it
// back.
void save_majority_settings(const Settings& settings, std::size_t hosts,
                            records_detail::About& about);

// Only what no other value outnumbers: diagnose_host_differences has named the rest.
Findings diagnose_changed_settings(const Settings& settings, const Tags& baseline);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/baseline.ipp"
#endif
