#pragma once

#include "pintick/catalogue/run.hpp"
#include "pintick/kernels/node/validation.hpp"

namespace pintick::node_detail {

PINTICK_INLINE Findings make_validation_findings(const std::string& kernel, std::size_t error_count,
                                                 std::size_t total_count, const std::string& unit) {
  if (error_count == 0) return {};
  return {catalogue::ValidationFailed::error(
      kernel + " gave a wrong answer in " + std::to_string(error_count) + " of " +
          std::to_string(total_count) + ' ' + unit + ", so its timing means nothing.",
      "Run it again on other CPUs and on another host. If it fails everywhere, rebuild with "
      "plain -O2 and report it.",
      "Faulty memory or a faulty core, or a miscompiled kernel.")};
}

}  // namespace pintick::node_detail
