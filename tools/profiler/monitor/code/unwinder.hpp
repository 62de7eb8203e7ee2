#pragma once

#include <span>
#include <vector>

#include "monitor/code/address_space.hpp"
#include "monitor/code/registers.hpp"

namespace pintick::profiler {

struct UnwoundStack {
  // The innermost first. A caller's address is inside its call instruction, and a function that
  // calls itself has one frame.
  std::vector<CodeAddress> frames;
  bool is_complete = false;  // It reaches the start of the thread.
};

// `stack_copy` holds the memory from the stack pointer up. What lies beyond it is read from the
// live process, whose outer frames change seldom. Only the stack pointer and the program counter
// must be among `registers`.
//
// libdw supplies the rules. Its own unwinder would decode them anew for each sample, and stops at
// code without any, such as OpenBLAS's kernels.
UnwoundStack unwind_stack(AddressSpace& space, const Registers& registers,
                          std::span<const char> stack_copy);

}  // namespace pintick::profiler
