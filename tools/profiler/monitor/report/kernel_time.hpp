#pragma once

#include "monitor/report/reading.hpp"
#include "monitor/report/user_code.hpp"

// Finds what the main phase's time in the kernel and asleep was for. A sample in the kernel has the
// stack of its thread's user code, or only the outer part of that.
namespace pintick::profiler {

// Moves the kernel's time under a function to the stacks there that had page faults.
void charge_page_faults(const Reading& reading, Samples& samples);

// Sets Sample::is_contended_lock.
void mark_contended_locks(const Reading& reading, const UserCode& user_code, Samples& samples);

}  // namespace pintick::profiler
