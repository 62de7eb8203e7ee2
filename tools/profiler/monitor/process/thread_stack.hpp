#pragma once

#include <expected>
#include <optional>

#include "monitor/code/stack_store.hpp"

// The present stack of another process's thread.
namespace pintick::profiler {

// Of a thread that is in the kernel and not running, which goes on undisturbed. Empty if it runs.
std::optional<StackId> read_sleeping_stack(int task, AddressSpace& space);

// Stops the thread for a moment, as a stop signal would. Fails with an errno.
std::expected<StackId, int> read_stack_by_stopping(int task, AddressSpace& space);

}  // namespace pintick::profiler
