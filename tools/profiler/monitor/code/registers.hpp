#pragma once

#include <sys/user.h>

#include <array>
#include <cstdint>
#include <optional>

#include "interface.hpp"

// What the unwinder must know of an architecture. Registers have their DWARF numbers.
namespace pintick::profiler {

#if defined(__x86_64__)
inline constexpr int stack_pointer = 7;
inline constexpr int program_counter = 16;
inline constexpr int callee_saved_registers[] = {3, 6, 12, 13, 14, 15};
// In the order of a perf sample, and the mask that selects them.
inline constexpr int sampled_registers[] = {0, 3, 2,  1,  4,  5,  6,  7, 16,
                                            8, 9, 10, 11, 12, 13, 14, 15};
inline constexpr std::uint64_t sampled_register_mask = 0xff01ff;
// In the order of user_regs_struct; -1 for one that is not needed.
inline constexpr int traced_registers[] = {15, 14, 13, 12, 6, 3,  11, 10, 9,  8,
                                           0,  2,  1,  4,  5, -1, 16, -1, -1, 7};
// In the order of mcontext_t.
inline constexpr int context_registers[] = {8, 9, 10, 11, 12, 13, 14, 15, 5,
                                            4, 6, 3,  1,  0,  2,  7,  16};
inline constexpr Word code_address_mask = ~Word{0};
#else
inline constexpr int stack_pointer = 31;
inline constexpr int program_counter = 32;
inline constexpr int callee_saved_registers[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30};
inline constexpr int sampled_registers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                            11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                            22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};
inline constexpr std::uint64_t sampled_register_mask = (std::uint64_t{1} << 33) - 1;
inline constexpr auto& traced_registers = sampled_registers;
inline constexpr auto& context_registers = sampled_registers;
inline constexpr Word code_address_mask = (Word{1} << 48) - 1;  // Without pointer authentication.
#endif

class Registers {
 public:
  // `values` has one for each of `numbers`.
  template <std::size_t count>
  static Registers from_list(const int (&numbers)[count], const Word* values) {
    Registers registers;
    for (const int number : numbers) {
      if (number >= 0) registers.set(number, *values);
      ++values;
    }
    return registers;
  }

  std::optional<Word> get(int number) const {
    if (number < 0 || number > program_counter || (known_ >> number & 1) == 0) return std::nullopt;
    return values_[static_cast<std::size_t>(number)];
  }
  void set(int number, Word value) {
    values_[static_cast<std::size_t>(number)] = value;
    known_ |= std::uint64_t{1} << number;
  }

 private:
  std::array<Word, program_counter + 1> values_{};
  std::uint64_t known_ = 0;
};

}  // namespace pintick::profiler
