#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/about.hpp"
#include "pintick/records/finding.hpp"

namespace pintick::report_detail {

// The sections that are not empty, between the heading and the findings. Findings come last, next
// to the prompt, unless there is a verdict or `findings_first`.
std::string format_page(const records_detail::About& about,
                        const std::vector<std::string>& sections, const Findings& findings,
                        bool findings_first = false);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/page_text.ipp"
#endif
