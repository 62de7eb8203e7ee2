#pragma once

#include "pintick/catalogue/kind.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::catalogue_detail {

PINTICK_INLINE Finding make_finding(const char* id, Severity severity, std::string_view message,
                                    std::string_view advice, std::string_view cause,
                                    const std::vector<std::string>& hosts) {
  return {id, severity, std::string(message), std::string(advice), std::string(cause), hosts};
}

}  // namespace pintick::catalogue_detail
PINTICK_DETAIL_END_UNTIMED
