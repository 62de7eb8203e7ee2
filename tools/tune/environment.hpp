#pragma once

#include <map>
#include <string>

namespace pintick::tools::tune {

// The environment variables and the CPU model, each under a description such as "the variable
// OMP_STACKSIZE". It leaves out what only identifies this batch job, login session or host.
std::map<std::string, std::string> list_persistent_settings();

}  // namespace pintick::tools::tune
