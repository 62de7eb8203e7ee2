#pragma once

#include <string>
#include <vector>
#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"

// A process's environment variables, and what the table of launchers finds in them.
namespace pintick::os_detail {

// The variables of this process as they are now if `pid` is 0, or those that process `pid` started
// with.
Tags read_environment(int pid);

// `fallback` unless the variable holds an integer in [0, 2^30].
int get_count(const Tags& variables, const char* name, int fallback);

// Whether any launcher, even an unknown one, has left an MPI start-up protocol in `variables`.
bool has_mpi_protocol(const Tags& variables);

// The variables of every launcher that name a directory in which the MPI library writes.
std::vector<std::string> list_session_variables();

// The id of the outermost batch job, or empty.
std::string find_job_id(const Tags& variables);

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/launch/environment.ipp"
#endif
