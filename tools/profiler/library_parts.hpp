#pragma once

// The definitions from pintick's library that the agent and the timers call. The linker drops those
// that they do not, some of which need the C++ runtime or libm. One file of each module includes
// it.

#include "pintick/base/parse.ipp"
#include "pintick/os/procfs/tcp_bytes.ipp"
#include "pintick/records/launchers.ipp"
#include "pintick/region/process_start.ipp"
#include "pintick/region/thread_state_guard.ipp"
