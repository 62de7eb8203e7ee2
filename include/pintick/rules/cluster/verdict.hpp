#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"

namespace pintick::rules_detail {

// The hosts that a job is better off without. A slow pair needs to lose only one of its two.
std::vector<std::string> select_hosts_to_exclude(const Findings& findings);

// A foreign process also makes its core noisy. That is one fault, and deserves one warning.
void attribute_noise_to_load(Findings& findings);

// `steps` were cut short or not begun. One that runs twice may be listed twice.
Finding make_interrupted_finding(const std::vector<std::string>& steps);

// Whether the survey finished, and all its findings are notes.
bool is_healthy(const Findings& findings);

std::string format_survey_verdict(const Findings& findings, std::size_t hosts, std::size_t ranks);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/verdict.ipp"
#endif
