#include "monitor/code/machine_code.hpp"

#ifdef PINTICK_HAS_ZYDIS

#include <algorithm>
#include <map>

#include "monitor/code/loop_analysis.hpp"

namespace pintick::profiler {
namespace {

struct FunctionCode {
  bool is_unoptimised = false;
  std::vector<std::pair<Word, Word>> loops;  // Starts and ends. Nested loops may share a start.
  std::map<Word, MemoryOperand> atomic_operands;  // By the instruction's start, and by its end.
};

// An optimiser would use the spare registers before it put so much on the stack, and at -O2 it
// aligns loops with no-ops.
class OptimisationEvidence {
 public:
  void add(const Instruction& instruction) {
    // endbr64 may precede the push and the move.
    if (instruction_count_++ < 3 && instruction.decoded.mnemonic == ZYDIS_MNEMONIC_MOV &&
        instruction.has_register(0, ZYDIS_REGISTER_RBP) &&
        instruction.has_register(1, ZYDIS_REGISTER_RSP))
      has_frame_pointer_ = true;
    if (instruction.decoded.mnemonic == ZYDIS_MNEMONIC_NOP) {
      has_alignment_ = has_alignment_ || instruction.decoded.length > 1;
      return;
    }
    for (const ZydisDecodedOperand& operand : instruction.get_operands()) {
      if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.base == ZYDIS_REGISTER_RBP)
        ++stack_operand_count_;
      if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
          std::max(get_general_number(operand.reg.value), get_vector_number(operand.reg.value)) >=
              10)
        ++spare_register_count_;
    }
  }

  bool is_unoptimised() const {
    return has_frame_pointer_ && !has_alignment_ &&
           8 * stack_operand_count_ >= instruction_count_ &&
           4 * spare_register_count_ < stack_operand_count_;
  }

 private:
  int instruction_count_ = 0;
  int stack_operand_count_ = 0;
  int spare_register_count_ = 0;
  bool has_frame_pointer_ = false;
  bool has_alignment_ = false;
};

const FunctionCode& get_function_code(CodeAddress code) {
  static std::map<CodeAddress, FunctionCode> functions;
  const Word start = code.file->find_function_start(code.address);
  const auto [known, is_new] = functions.try_emplace({code.file, start});
  FunctionCode& function = known->second;
  if (!is_new) return function;
  OptimisationEvidence evidence;
  decode_instructions(code.file->read_function_bytes(code.address), start,
                      [&](const Instruction& instruction) {
                        evidence.add(instruction);
                        if (const ZydisDecodedOperand* operand = instruction.find_atomic_operand())
                          function.atomic_operands[instruction.address] =
                              function.atomic_operands[instruction.get_end()] =
                                  describe_operand(instruction, operand->mem);
                        const Word target = instruction.get_branch_target();
                        if (target >= start && target <= instruction.address)
                          function.loops.emplace_back(target, instruction.get_end());
                      });
  function.is_unoptimised = evidence.is_unoptimised();
  return function;
}

}  // namespace

bool is_unoptimised(CodeAddress code) { return get_function_code(code).is_unoptimised; }

const MemoryOperand* find_atomic_operand(CodeAddress code) {
  const auto& operands = get_function_code(code).atomic_operands;
  const auto operand = operands.find(code.address);
  return operand != operands.end() ? &operand->second : nullptr;
}

const MachineLoop* find_loop(CodeAddress code) {
  // Longer ones are outer loops, or jumps back from code that the compiler moved aside.
  constexpr Word max_loop_bytes = 16 << 10;
  static std::map<CodeAddress, MachineLoop> loops;  // By the end of the jump back.
  Word start = 0;
  Word size = max_loop_bytes;
  for (const auto& [loop_start, loop_end] : get_function_code(code).loops) {
    if (loop_start > code.address || code.address >= loop_end || loop_end - loop_start >= size)
      continue;
    start = loop_start;
    size = loop_end - loop_start;
  }
  if (start == 0) return nullptr;
  const auto [known, is_new] = loops.try_emplace({code.file, start + size});
  if (is_new) {
    std::vector<Instruction> body;
    decode_instructions(code.file->read_function_bytes(start).substr(
                            start - code.file->find_function_start(start), size),
                        start,
                        [&](const Instruction& instruction) { body.push_back(instruction); });
    known->second = analyse_loop(body);
  }
  return &known->second;
}

}  // namespace pintick::profiler

#else

namespace pintick::profiler {

bool is_unoptimised(CodeAddress) { return false; }
const MemoryOperand* find_atomic_operand(CodeAddress) { return nullptr; }
const MachineLoop* find_loop(CodeAddress) { return nullptr; }

}  // namespace pintick::profiler

#endif
