#pragma once

#include <optional>
#include <vector>

#include "monitor/code/code_file.hpp"
#include "monitor/code/registers.hpp"
#include "pintick/records/causes.hpp"

// What the instructions of a function say about how it was compiled. It needs x86-64 and Zydis, and
// otherwise finds nothing.
namespace pintick::profiler {

// A memory operand. Registers have their DWARF numbers, or -1.
struct MemoryOperand {
  int base;
  int index;
  Word scale;
  Word displacement;

  Word compute_address(const Registers& registers) const {
    return registers.get(base).value_or(0) + scale * registers.get(index).value_or(0) +
           displacement;
  }
};

struct MachineLoop {
  records_detail::HotLoop description;  // Without its site, time, footprint and cache.
                                        // Their addresses change in each iteration, and follow from
                                        // the registers anywhere in the loop.
  std::vector<MemoryOperand> streams;
};

// Whether the function at `code` keeps its variables in memory while registers are free, as at -O0.
bool is_unoptimised(CodeAddress code);

// The operand of the atomic instruction that starts or ends at `code`, or null. An address that is
// relative to the instruction is given as in the file.
const MemoryOperand* find_atomic_operand(CodeAddress code);

// The innermost loop around `code`, or null. The address stays valid.
const MachineLoop* find_loop(CodeAddress code);

}  // namespace pintick::profiler
