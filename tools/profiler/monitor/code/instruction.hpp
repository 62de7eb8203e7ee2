#pragma once

#include <Zydis/Zydis.h>

#include <span>
#include <string_view>

#include "interface.hpp"

// x86-64 instructions, as Zydis decodes them.
namespace pintick::profiler {

// The DWARF number of a general register or of a part of one, or -1.
inline int get_general_number(ZydisRegister name) {
  constexpr int numbers[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
  const int index =
      ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) - ZYDIS_REGISTER_RAX;
  return index >= 0 && index < 16 ? numbers[index] : -1;
}

// From 0 to 31 at any width, or -1.
inline int get_vector_number(ZydisRegister name) {
  const int index =
      ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) - ZYDIS_REGISTER_ZMM0;
  return index >= 0 && index < 32 ? index : -1;
}

struct Instruction {
  Word address;
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];

  Word get_end() const { return address + decoded.length; }

  std::span<const ZydisDecodedOperand> get_operands() const {
    return {operands, decoded.operand_count_visible};
  }

  // Without the `v` of AVX.
  std::string_view get_name() const {
    const std::string_view name = ZydisMnemonicGetString(decoded.mnemonic);
    return name.substr(name.starts_with('v') ? 1 : 0);
  }

  bool has_register(std::size_t index, ZydisRegister name) const {
    return index < get_operands().size() && operands[index].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           operands[index].reg.value == name;
  }

  // Null unless it has a lock prefix, or exchanges a register with memory.
  const ZydisDecodedOperand* find_atomic_operand() const {
    const bool is_atomic = (decoded.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0 ||
                           decoded.mnemonic == ZYDIS_MNEMONIC_XCHG;
    return is_atomic && operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY ? operands : nullptr;
  }

  // 0 unless it is a direct jump.
  Word get_branch_target() const {
    const bool is_jump = decoded.meta.category == ZYDIS_CATEGORY_COND_BR ||
                         decoded.meta.category == ZYDIS_CATEGORY_UNCOND_BR;
    return is_jump && operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE
               ? get_end() + operands[0].imm.value.u
               : 0;
  }
};

// Calls visit(instruction) up to the end of `code`, or the first bytes that are no instruction.
template <class Visit>
void decode_instructions(std::string_view code, Word address, Visit visit) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  for (Instruction instruction{address, {}, {}};
       !code.empty() &&
       ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code.data(), code.size(), &instruction.decoded,
                                           instruction.operands));
       instruction.address = instruction.get_end()) {
    visit(instruction);
    code.remove_prefix(instruction.decoded.length);
  }
}

}  // namespace pintick::profiler
