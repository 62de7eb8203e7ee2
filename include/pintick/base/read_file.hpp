#pragma once

#include <string>

#include "pintick/base/config.hpp"

namespace pintick::base_detail {

// For the kernel's files, which may be absent: then the text is empty.
std::string read_file(const std::string& path);

}  // namespace pintick::base_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/base/read_file.ipp"
#endif
