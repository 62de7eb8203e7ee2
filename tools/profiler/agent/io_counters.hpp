#pragma once

#include "io_log.hpp"

namespace pintick::profiler {

// Where a wrapped function has its file descriptor.
enum class DescriptorSource { argument, stream_argument, result, stream_result };

// Calls `function` with six `arguments`, and counts the call. Async-signal-safe, and errno is the
// function's.
Word time_io_call(Word function, const Word* arguments, IoOperation operation,
                  DescriptorSource source);

// Only the command attaches at its first call: a script may start thousands of short programs.
void enable_io_timing(bool is_command);
void disable_io_timing();
bool is_io_timed();
void restart_io_timing();  // In a forked child.

// These descriptors may now refer to other files.
void forget_descriptors(unsigned first, unsigned last);

}  // namespace pintick::profiler
