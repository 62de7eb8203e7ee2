#pragma once

#include "pintick/base/config.hpp"
#include "pintick/measure/loop_task.hpp"
#include "pintick/records/result.hpp"

namespace pintick::measure_detail {

// Fills in `results`, one for each point, which come with their names and their work. Returns a
// comparison's ratio.
Summary run_loop(const LoopTask& task, LoopCalls& calls, Result* results);

}  // namespace pintick::measure_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/measure/loop_measurements.ipp"
#endif
