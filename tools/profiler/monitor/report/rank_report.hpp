#pragma once

#include "monitor/report/reading.hpp"
#include "pintick/records/report.hpp"

namespace pintick::profiler {

// The regions and the profile of one rank, with the findings that no join can derive. Its MPI time
// is not split yet. It marks the listeners among the reading's calls, for split_waiting.
Report make_rank_report(Reading& reading);

}  // namespace pintick::profiler
