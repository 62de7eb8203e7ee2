#pragma once

#include <string>

#include "pintick/base/config.hpp"

namespace pintick::hwloc_detail {

// hwloc trusts its XML files: it does not say where one is wrong, silently drops a core whose set
// it cannot parse, and crashes on an object that lacks one. Returns a description of the first
// error, or an empty string. Throws Error if libxml2 cannot be loaded.
std::string find_xml_error(const std::string& xml);

}  // namespace pintick::hwloc_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/hwloc/validate_xml.ipp"
#endif
