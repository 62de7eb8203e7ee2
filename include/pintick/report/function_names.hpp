#pragma once

#include <cstddef>
#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/region.hpp"

namespace pintick::report_detail {

// Elides template arguments, the innermost first, until `name` fits in `columns`. It stops short
// where that would make it equal to another function of `profile`, so the result may be wider.
std::string shorten_function_name(const std::string& name, std::size_t columns,
                                  const Profile& profile);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/function_names.ipp"
#endif
