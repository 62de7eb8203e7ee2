#pragma once

#include <cstdint>
#include <optional>

#include "monitor/code/unwinder.hpp"

// Every distinct stack that the monitor has seen, with common outer frames kept once. As the store
// fills, it keeps innermost frames only by their function, and at last adds no frame.
namespace pintick::profiler {

enum class StackId : std::uint32_t { none };

StackId store_stack(const UnwoundStack& stack);
UnwoundStack load_stack(StackId id);
bool is_complete(StackId id);

// Whether the thread is inside an I/O call that the agent times.
bool is_in_io_call(StackId id);

// The outermost frame that is not of a runtime library, and so the function that a thread was
// started for. Empty unless the stack is complete.
std::optional<CodeAddress> find_thread_function(StackId id);

// The outer frames that both have, and then a function that both are in. It may have no frame.
StackId find_common_stack(StackId first, StackId second);

// The stack down to the start of its innermost function of the user's. It stays the same while a
// thread remains in that function or in the libraries that it calls.
StackId find_user_stack(StackId id);

}  // namespace pintick::profiler
