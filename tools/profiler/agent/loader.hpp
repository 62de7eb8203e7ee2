#pragma once

#include <cstddef>

// The agent's part in the start, the forks and the end of a process.
namespace pintick::profiler {

inline constexpr std::size_t max_path_bytes = 4096 + 64;

// Runs once. Another library's constructor may need it before the agent's own has run.
void start_process();

// lib/pintick/, with the last slash.
const char* get_module_directory();

// From the environment that the process started with. Empty if it had none.
const char* get_monitor_name();

// Writes a line to standard error, unless the program has replaced that.
[[gnu::format(printf, 1, 2)]] void log_message(const char* format, ...);

}  // namespace pintick::profiler
