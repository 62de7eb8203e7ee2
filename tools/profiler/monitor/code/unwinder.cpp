#include "monitor/code/unwinder.hpp"

#include <dwarf.h>

#include <cstring>

namespace pintick::profiler {
namespace {

class Unwinder {
 public:
  Unwinder(AddressSpace& space, Word stack_start, std::span<const char> stack_copy)
      : space_(space), stack_start_(stack_start), stack_copy_(stack_copy) {}

  std::vector<CodeAddress> frames;

  // Returns whether it reached the start of the thread. `searches_left` bounds the frames that may
  // be passed without a rule.
  bool unwind(Registers registers, bool is_interrupted, int searches_left) {
    constexpr int max_step_count = 100'000;
    constexpr std::size_t max_frame_count = 1024;
    while (++step_count_ < max_step_count && frames.size() < max_frame_count) {
      const CodeAddress code =
          space_.resolve(get_word(registers, program_counter) - (is_interrupted ? 0 : 1));
      if (frames.empty() || frames.back() != code) frames.push_back(code);
      Dwarf_Frame* rule = code.file->find_frame_rule(code.address);
      if (rule == nullptr && code.file->is_loader) return true;  // Its entry point.
      const Step step =
          rule != nullptr ? step_to_caller(rule, registers, is_interrupted) : Step::failed;
      if (step == Step::outermost) return true;
      if (step == Step::failed)
        return searches_left > 0 && search_for_caller(registers, searches_left - 1);
    }
    return false;
  }

 private:
  enum class Step { done, outermost, failed };
  static constexpr Word page_bytes = 4096;

  static Word get_word(const Registers& registers, int number) {
    return registers.get(number).value_or(0);
  }

  std::optional<Word> read_word(Word address) {
    Word value = 0;
    const Word offset = address - stack_start_;
    if (offset < stack_copy_.size() && offset + sizeof value <= stack_copy_.size()) {
      std::memcpy(&value, stack_copy_.data() + offset, sizeof value);
      return value;
    }
    if (address % sizeof value != 0 || address < page_bytes) return std::nullopt;
    if (const Word page = address / page_bytes * page_bytes; page != live_page_address_) {
      live_page_address_ = space_.read(page, live_page_, page_bytes) ? page : 0;
      if (live_page_address_ == 0) return std::nullopt;
    }
    return live_page_[address % page_bytes / sizeof value];
  }

  // The operations that compilers and the C library use for frames. Empty for any other.
  std::optional<Word> evaluate(std::span<const Dwarf_Op> operations, const Registers& registers,
                               Word frame_address) {
    Word stack[16];
    std::size_t size = 0;
    for (const Dwarf_Op& operation : operations) {
      const int atom = operation.atom;
      std::optional<Word> value;
      if (atom == DW_OP_stack_value) continue;
      if (atom == DW_OP_call_frame_cfa) {
        value = frame_address;
      } else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
        value = static_cast<Word>(atom - DW_OP_lit0);
      } else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
        value = operation.number;
      } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
        value = registers.get(atom - DW_OP_breg0).transform([&](Word base) {
          return base + operation.number;
        });
      } else if (atom == DW_OP_bregx || atom == DW_OP_regx) {
        value = registers.get(static_cast<int>(operation.number)).transform([&](Word base) {
          return atom == DW_OP_bregx ? base + operation.number2 : base;
        });
      } else if (size >= 1 && (atom == DW_OP_deref || atom == DW_OP_plus_uconst)) {
        --size;
        value = atom == DW_OP_deref ? read_word(stack[size]) : stack[size] + operation.number;
      } else if (size >= 2) {
        size -= 2;
        value = combine(atom, stack[size], stack[size + 1]);
      }
      if (!value || size == std::size(stack)) return std::nullopt;
      stack[size++] = *value;
    }
    return size > 0 ? std::optional(stack[size - 1]) : std::nullopt;
  }

  static std::optional<Word> combine(int atom, Word left, Word right) {
    switch (atom) {
      case DW_OP_plus:
        return left + right;
      case DW_OP_minus:
        return left - right;
      case DW_OP_mul:
        return left * right;
      case DW_OP_and:
        return left & right;
      case DW_OP_shl:
        return left << (right & 63);
      case DW_OP_ge:
        return left >= right;
      default:
        return std::nullopt;
    }
  }

  struct Restored {
    std::optional<Word> value;
    bool is_undefined;
  };

  Restored restore_register(Dwarf_Frame* rule, int number, const Registers& registers,
                            Word frame_address) {
    Dwarf_Op storage[3];
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    if (dwarf_frame_register(rule, number, storage, &operations, &count) != 0)
      return {std::nullopt, false};
    // libdw also calls a callee-saved register undefined if the function leaves it alone.
    if (count == 0) return {registers.get(number), operations != nullptr};
    const std::optional<Word> value = evaluate({operations, count}, registers, frame_address);
    const int last_atom = operations[count - 1].atom;
    const bool is_address = last_atom != DW_OP_stack_value && last_atom != DW_OP_regx;
    return {value && is_address ? read_word(*value) : value, false};
  }

  // Changes `registers` and `is_interrupted` only if it is done.
  Step step_to_caller(Dwarf_Frame* rule, Registers& registers, bool& is_interrupted) {
    bool is_signal_frame = false;
    const int return_register = dwarf_frame_info(rule, nullptr, nullptr, &is_signal_frame);
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    if (dwarf_frame_cfa(rule, &operations, &count) != 0) return Step::failed;
    const Word frame_address = evaluate({operations, count}, registers, 0).value_or(0);
    const Restored return_address =
        restore_register(rule, return_register, registers, frame_address);
    if (return_address.is_undefined) return Step::outermost;
    const Word caller_address = return_address.value.value_or(0) & code_address_mask;
    if ((frame_address < get_word(registers, stack_pointer) && !is_signal_frame) ||
        caller_address == 0 || !space_.look_up_code(caller_address - 1)) {
      return Step::failed;
    }
    Registers caller;
    for (const int number : callee_saved_registers) {
      if (const auto value = restore_register(rule, number, registers, frame_address).value)
        caller.set(number, *value);
    }
    caller.set(stack_pointer, frame_address);
    caller.set(program_counter, caller_address);
    registers = caller;
    is_interrupted = is_signal_frame;
    return Step::done;
  }

  // Takes the first return address on the stack from which the rest can be unwound.
  bool search_for_caller(const Registers& registers, int searches_left) {
    // Assembly kernels keep the old stack pointer in a register while they have a large buffer, in
    // which stale return addresses lie. Above that pointer are only their saved registers.
    constexpr Word max_buffer_bytes = 1 << 20;
    constexpr Word saved_register_bytes = 256;
    constexpr Word max_search_bytes = 1 << 16;
    const Word stack_top = get_word(registers, stack_pointer);
    for (const int number : {callee_saved_registers[0], callee_saved_registers[1]}) {
      const Word saved_top = get_word(registers, number);
      if (saved_top - stack_top >= page_bytes && saved_top - stack_top < max_buffer_bytes &&
          search_range(registers, saved_top, saved_register_bytes, searches_left)) {
        return true;
      }
    }
    return search_range(registers, stack_top, max_search_bytes, searches_left);
  }

  bool search_range(Registers registers, Word start, Word byte_count, int searches_left) {
    constexpr int max_candidate_count = 48;
    const std::size_t frame_count = frames.size();
    for (Word slot = start; slot - start < byte_count && candidate_count_ < max_candidate_count;
         slot += sizeof(Word)) {
      const std::optional<Word> word = read_word(slot);
      if (!word) break;
      const std::optional<CodeAddress> code = space_.find_code(*word & code_address_mask);
      if (!code || !code->file->follows_call(code->address)) continue;
      ++candidate_count_;
      registers.set(stack_pointer, slot + sizeof(Word));
      registers.set(program_counter, *word & code_address_mask);
      if (unwind(registers, false, searches_left)) return true;
      frames.erase(frames.begin() + static_cast<std::ptrdiff_t>(frame_count), frames.end());
    }
    return false;
  }

  AddressSpace& space_;
  Word stack_start_;
  std::span<const char> stack_copy_;
  Word live_page_address_ = 0;
  Word live_page_[page_bytes / sizeof(Word)];
  int step_count_ = 0;
  int candidate_count_ = 0;
};

}  // namespace

UnwoundStack unwind_stack(AddressSpace& space, const Registers& registers,
                          std::span<const char> stack_copy) {
  constexpr int max_search_count = 2;
  Unwinder unwinder(space, registers.get(stack_pointer).value_or(0), stack_copy);
  const bool is_complete = unwinder.unwind(registers, true, max_search_count);
  return {std::move(unwinder.frames), is_complete};
}

}  // namespace pintick::profiler
