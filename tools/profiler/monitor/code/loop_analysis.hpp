#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "monitor/code/instruction.hpp"
#include "monitor/code/machine_code.hpp"

// Classifies the body of a loop by its arithmetic, its dependences and its memory operands.
namespace pintick::profiler {

inline bool is_read(const ZydisDecodedOperand& operand) {
  return (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
}
inline bool is_written(const ZydisDecodedOperand& operand) {
  return (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
}
inline bool is_memory_access(const ZydisDecodedOperand& operand) {
  return operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.type == ZYDIS_MEMOP_TYPE_MEM;
}
inline bool is_scalar(std::string_view name) {
  return name.ends_with("ss") || name.ends_with("sd");
}
inline bool has_prefix(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

inline MemoryOperand describe_operand(const Instruction& instruction,
                                      const ZydisDecodedOperandMem& memory) {
  return {get_general_number(memory.base), get_general_number(memory.index), memory.scale,
          static_cast<Word>(memory.disp.value) +
              (memory.base == ZYDIS_REGISTER_RIP ? instruction.get_end() : 0)};
}

// How a loop changes the general registers.
class AddressRegisters {
 public:
  explicit AddressRegisters(const std::vector<Instruction>& body) {
    for (const Instruction& instruction : body) {
      const std::string_view name = instruction.get_name();
      const bool is_step = name == "add" || name == "sub" || name == "inc" || name == "dec";
      const bool is_load =
          !is_step && std::ranges::any_of(instruction.get_operands(), is_memory_access);
      for (const ZydisDecodedOperand& operand : instruction.get_operands()) {
        if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER || !is_written(operand)) continue;
        Use& use = uses_[get_general_number(operand.reg.value)];
        use.assignment_count += is_step ? 0 : 1;
        use.is_stepped = use.is_stepped || is_step;
        use.is_loaded = use.is_loaded || is_load;
      }
    }
    uses_.erase(-1);
  }

  bool is_invariant(const ZydisDecodedOperandMem& memory) const {
    return !has_use(memory, [](const Use&) { return true; });
  }
  bool is_indirect(const ZydisDecodedOperandMem& memory) const {
    return has_use(memory, [](const Use& use) { return use.is_loaded; });
  }
  // Its registers hold nothing else during an iteration.
  bool is_stream(const ZydisDecodedOperandMem& memory) const {
    return !is_invariant(memory) && !has_use(memory, [](const Use& use) {
      return use.assignment_count + (use.is_stepped ? 1 : 0) > 1;
    });
  }

 private:
  struct Use {
    int assignment_count = 0;
    bool is_stepped = false;
    bool is_loaded = false;
  };

  bool has_use(const ZydisDecodedOperandMem& memory, bool (*test)(const Use&)) const {
    return std::ranges::any_of(std::array{memory.base, memory.index}, [&](ZydisRegister name) {
      const auto use = uses_.find(get_general_number(name));
      return use != uses_.end() && test(use->second);
    });
  }

  std::map<int, Use> uses_;  // Of the registers that are written.
};

// Follows floating-point values through vector registers and fixed addresses, to find those that
// an iteration takes from the last.
class CarriedValues {
 public:
  CarriedValues(const std::vector<Instruction>& body, const AddressRegisters& addresses)
      : addresses_(addresses) {
    for (std::size_t slot = 0; slot < slot_count; ++slot) values_[slot].sources.set(slot);
    // A value may pass through several registers before it returns to its own.
    for (int iteration = 0; iteration < 4; ++iteration) {
      for (const Instruction& instruction : body) execute(instruction);
      for (std::size_t slot = 0; slot < slot_count; ++slot) {
        if (values_[slot].added.test(slot)) sums_.set(slot);
        has_recurrence_ = has_recurrence_ || values_[slot].transformed.test(slot);
      }
    }
  }

  bool has_sum() const { return sums_.any(); }
  bool has_recurrence() const {
    // Such as a[i] = f(a[i - 1]), where the compiler reloads the element.
    const auto is_last_result = [&](const Address& load) {
      const auto& [base, index, displacement] = load;
      return !stores_.contains(load) && (stores_.contains({base, index, displacement + 4}) ||
                                         stores_.contains({base, index, displacement + 8}));
    };
    return has_recurrence_ || (sums_ & stored_).any() ||
           std::ranges::any_of(loads_, is_last_result);
  }

 private:
  static constexpr std::size_t register_count = 32;
  static constexpr std::size_t slot_count = 128;
  using Slots = std::bitset<slot_count>;
  using Address = std::tuple<int, int, Word>;

  // The slots on whose first contents a value depends: at all, through sums, and otherwise.
  struct Value {
    Slots sources;
    Slots added;
    Slots transformed;
  };

  static Address get_address(const Instruction& instruction, const ZydisDecodedOperandMem& memory) {
    return {memory.base, memory.index, describe_operand(instruction, memory).displacement};
  }

  Value* find_value(const Instruction& instruction, const ZydisDecodedOperand& operand) {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
      const int number = get_vector_number(operand.reg.value);
      return number >= 0 ? &values_[static_cast<std::size_t>(number)] : nullptr;
    }
    if (!is_memory_access(operand) || !addresses_.is_invariant(operand.mem)) return nullptr;
    const std::size_t slot =
        slots_.emplace(get_address(instruction, operand.mem), register_count + slots_.size())
            .first->second;
    return slot < slot_count ? &values_[slot] : nullptr;
  }

  void execute(const Instruction& instruction) {
    const std::string_view name = instruction.get_name();
    const auto operands = instruction.get_operands();
    if (operands.size() < 2 || !is_written(operands[0])) return;
    const bool is_fused = has_prefix(name, {"fm", "fnm"});
    const bool is_sum = has_prefix(name, {"add", "sub", "min", "max"});
    const bool is_transform = has_prefix(name, {"mul", "div", "sqrt", "rcp", "rsqrt"});
    // These read their other operands only to keep the upper lanes, or to clear a register.
    const bool is_unary = has_prefix(name, {"cvt", "sqrt", "movs", "rcp", "rsqrt", "round"});
    const bool is_clearing =
        name.contains("xor") && operands.back().type == ZYDIS_OPERAND_TYPE_REGISTER &&
        instruction.has_register(operands.size() - 2, operands.back().reg.value);
    // The last digit of a fused instruction's name is the number of its addend.
    const std::size_t addend = name.contains("231")   ? 0
                               : name.contains("132") ? operands.size() - 2
                                                      : operands.size() - 1;
    Value result;
    for (std::size_t i = is_unary ? operands.size() - 1 : 0; i < operands.size() && !is_clearing;
         ++i) {
      const Value* value = is_read(operands[i]) ? find_value(instruction, operands[i]) : nullptr;
      if (value == nullptr) continue;
      const bool is_added = is_sum || (is_fused && i == addend);
      result.sources |= value->sources;
      result.added |= is_added ? value->sources : value->added;
      result.transformed |=
          is_transform || (is_fused && !is_added) ? value->sources : value->transformed;
    }
    if (Value* destination = find_value(instruction, operands[0])) *destination = result;
    for (const ZydisDecodedOperand& operand : operands) {
      if (!is_memory_access(operand) || !addresses_.is_stream(operand.mem) || !is_scalar(name))
        continue;
      (is_written(operand) ? stores_ : loads_).insert(get_address(instruction, operand.mem));
      if (is_written(operand)) stored_ |= result.sources;
    }
  }

  const AddressRegisters& addresses_;
  std::array<Value, slot_count> values_{};
  std::map<Address, std::size_t> slots_;
  std::set<Address> loads_;  // These two are of scalars in streams.
  std::set<Address> stores_;
  Slots sums_;
  Slots stored_;
  bool has_recurrence_ = false;
};

inline MachineLoop analyse_loop(const std::vector<Instruction>& body) {
  using records_detail::LoopCode;
  // In the time of one of these, a core issues at least this many other instructions.
  constexpr int division_cost = 16;
  // With more, the time is not in the floating-point arithmetic.
  constexpr int max_cost_per_operation = 24;
  const AddressRegisters addresses(body);
  MachineLoop loop;
  records_detail::HotLoop& description = loop.description;
  int scalar_count = 0;
  int packed_count = 0;
  int cost = 0;
  int access_count = 0;
  for (const Instruction& instruction : body) {
    const std::string_view name = instruction.get_name();
    if (name == "nop") continue;
    const bool is_call = name == "call";
    if (instruction.find_atomic_operand() != nullptr) return {};
    cost += is_call || has_prefix(name, {"div", "idiv", "sqrt"}) ? division_cost : 1;
    // Only AVX-512 converts vectors of 64-bit integers.
    const bool is_scalar_only = name.starts_with("cvtsi2") &&
                                instruction.get_operands().back().size == 64 &&
                                !__builtin_cpu_supports("avx512dq");
    if (is_call || is_scalar_only ||
        (instruction.get_branch_target() != 0 && &instruction != &body.back()))
      description.is_irregular = true;
    if (has_prefix(name, {"add", "sub", "mul", "div", "sqrt", "min", "max", "fm", "fnm"})) {
      const bool is_packed = name.ends_with("ps") || name.ends_with("pd");
      scalar_count += is_scalar(name) ? 1 : 0;
      packed_count += is_packed ? 1 : 0;
      if (is_packed)
        description.vector_bits =
            std::max<int>(description.vector_bits, instruction.operands[0].size);
    }
    for (const ZydisDecodedOperand& operand : instruction.get_operands()) {
      if (!is_memory_access(operand) || addresses.is_invariant(operand.mem)) continue;
      ++access_count;
      description.is_irregular = description.is_irregular || addresses.is_indirect(operand.mem);
      if (addresses.is_stream(operand.mem))
        loop.streams.push_back(describe_operand(instruction, operand.mem));
    }
  }
  if (access_count > 0)
    description.instructions_per_access = static_cast<double>(cost) / access_count;
  description.cpu_vector_bits = __builtin_cpu_supports("avx512f") ? 512
                                : __builtin_cpu_supports("avx")   ? 256
                                                                  : 128;
  if (packed_count > 0 && 2 * packed_count > scalar_count) {
    description.code = LoopCode::vector;
  } else if (scalar_count > 0 && scalar_count * max_cost_per_operation >= cost) {
    const CarriedValues carried(body, addresses);
    description.vector_bits = 0;
    description.code = carried.has_recurrence() ? LoopCode::recurrence
                       : carried.has_sum()      ? LoopCode::reduction
                                                : LoopCode::scalar;
  }
  return loop;
}

}  // namespace pintick::profiler
