#include "agent/binding.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

// An MPI library takes up to 700. Further definitions stay unwrapped.
#define MAX_BINDING_COUNT 4096
#define THUNK_BYTES 32
#define QUOTE(text) #text
#define EXPAND_AND_QUOTE(macro) QUOTE(macro)

// Loads the address of the Binding at `.Loffset` into BindingRegister, and jumps to its hook.
#if defined(__x86_64__)
#define THUNK                                     \
  "endbr64\n"                                     \
  "lea pintick_bindings + .Loffset(%rip), %r11\n" \
  "movq %r11, %xmm2\n"                            \
  "jmp *(%r11)\n"
#elif defined(__aarch64__)
#define THUNK                                         \
  "hint 34\n" /* bti c */                             \
  "adrp x16, pintick_bindings + .Loffset\n"           \
  "add x16, x16, :lo12:pintick_bindings + .Loffset\n" \
  "fmov d2, x16\n"                                    \
  "ldr x17, [x16]\n"                                  \
  "br x17\n"
#endif

// clang-format off
__asm__(".pushsection .text\n"
        ".globl pintick_thunks\n"
        ".hidden pintick_thunks\n"
        ".balign " EXPAND_AND_QUOTE(THUNK_BYTES) "\n"
        "pintick_thunks:\n"
        ".cfi_startproc\n"
        ".set .Loffset, 0\n"
        ".rept " EXPAND_AND_QUOTE(MAX_BINDING_COUNT) "\n"
        THUNK
        ".balign " EXPAND_AND_QUOTE(THUNK_BYTES) "\n"
        ".set .Loffset, .Loffset + 64\n"
        ".endr\n"
        ".cfi_endproc\n"
        ".popsection");
// clang-format on

namespace pintick::profiler {

static_assert(sizeof(Binding) == 64 && offsetof(Binding, hook) == 0, "the thunks rely on both");

// All of this is used before this library's constructors run.
extern "C" {
[[gnu::visibility("hidden")]] extern const char pintick_thunks[];
[[gnu::used]] constinit Binding pintick_bindings[MAX_BINDING_COUNT]{};
}

namespace {

constinit std::size_t binding_count = 0;

// A Bloom filter of the targets, which spares nearly every slot a search of the bindings.
constinit bool target_filter[16381]{};
bool& get_filter_entry(Word target) { return target_filter[target % std::size(target_filter)]; }

Word get_thunk(const Binding& binding) {
  return reinterpret_cast<Word>(pintick_thunks) +
         static_cast<Word>(&binding - pintick_bindings) * THUNK_BYTES;
}

// A binding outlives its library, and another function may be loaded at its target. So the name
// must match too, unless it is empty. A library that is loaded again at the same address gets its
// old bindings.
Binding* find_binding(Word target, const char* name) {
  if (!get_filter_entry(target)) return nullptr;
  const auto is_match = [&](const char* known) {
    return known != nullptr && (*name == '\0' || std::strcmp(known, name) == 0);
  };
  for (Binding& binding : std::span(pintick_bindings, binding_count)) {
    if (binding.target == target && std::ranges::any_of(binding.names, is_match)) return &binding;
  }
  return nullptr;
}

void wrap_definition(LoadedObject& object, const Hook& hook, Elf64_Sym& symbol, const char* name,
                     const Binding*& previous_alias) {
  const Word target = object.get_base() + symbol.st_value;
  // Storing the unchanged value tests whether the kernel allows the write.
  if (find_binding_by_thunk(target) != nullptr || !object.store(symbol.st_value, symbol.st_value))
    return;
  Binding* binding = find_binding(target, name);
  if (binding == nullptr) {
    if (binding_count == MAX_BINDING_COUNT) return;
    binding = &pintick_bindings[binding_count++];
    get_filter_entry(target) = true;
  }
  // Of two aliases, dladdr names the one that comes first in the symbol table.
  if (binding != previous_alias || &symbol < binding->symbol) {
    *binding = {.hook = hook.address,
                .target = target,
                .object_base = object.get_base(),
                .names = {hook.names[0], hook.names[1]},
                .symbol = &symbol,
                .symbol_name = name,
                .hook_data = hook.data};
  }
  previous_alias = binding;
  object.store(symbol.st_value, get_thunk(*binding) - object.get_base());
}

}  // namespace

void wrap_definitions(LoadedObject& object, const Hook& hook) {
  const Binding* previous_alias = nullptr;
  for (const char* name : hook.names) {
    if (name == nullptr) continue;
    object.for_each_definition(name, [&](Elf64_Sym& symbol) {
      wrap_definition(object, hook, symbol, name, previous_alias);
    });
  }
}

void rebind_slots(LoadedObject& object) {
  object.for_each_slot([&](Word& slot, const char* name) {
    if (const Binding* binding = find_binding(slot, name)) object.store(slot, get_thunk(*binding));
  });
}

const Binding* find_binding_by_thunk(Word address) {
  const Word offset = address - reinterpret_cast<Word>(pintick_thunks);
  const bool is_thunk = offset < Word{MAX_BINDING_COUNT} * THUNK_BYTES && offset % THUNK_BYTES == 0;
  return is_thunk ? &pintick_bindings[offset / THUNK_BYTES] : nullptr;
}

}  // namespace pintick::profiler
