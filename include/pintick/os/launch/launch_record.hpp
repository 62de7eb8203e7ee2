#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/launch.hpp"
#include "pintick/records/report.hpp"

namespace pintick::os_detail {

// launch_record for the process that has these variables and arguments.
LaunchRecord make_launch_record(const Report& report, const Tags& variables,
                                std::vector<std::string> arguments);

}  // namespace pintick::os_detail

namespace pintick {

// How this process was started, for Report::launch. The ranks are the launcher's count unless the
// report has seen more, and the threads are those that it has seen at work. Sends nothing.
LaunchRecord launch_record(const Report& report);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/launch/launch_record.ipp"
#endif
