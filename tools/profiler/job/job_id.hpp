#pragma once

#include <string>

#include "pintick/base/named.hpp"

namespace pintick::profiler {

// A file name that the `rank_count` ranks of one launch share and no other launch has. `variables`
// are those of the rank's process, `pid`. Empty if the launcher gives the job no id.
std::string make_job_name(int pid, const Tags& variables, int rank_count);

}  // namespace pintick::profiler
