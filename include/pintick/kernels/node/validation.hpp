#pragma once

#include <cstddef>
#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"

namespace pintick::node_detail {

// `validation-failed` if `error_count` of the `total_count` results are incorrect. `unit` is a
// plural noun.
Findings make_validation_findings(const std::string& kernel, std::size_t error_count,
                                  std::size_t total_count, const std::string& unit);

}  // namespace pintick::node_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/node/validation.ipp"
#endif
