#pragma once

#include <bit>

#include "agent/loaded_object.hpp"
#include "interface.hpp"

// Wraps functions without defining their symbols.
//
// Each definition of a wrapped function gets a thunk, which enters the function's hook. The thunk's
// address replaces the definition's in the defining library's symbol table, and in each slot that
// is already bound to that definition. The dynamic linker still chooses among the definitions, by
// its own rules and at its own time, and all pointers that it gives to one definition are equal.
namespace pintick::profiler {

// One definition of a wrapped function.
struct alignas(64) Binding {
  Word hook;  // The thunks read it at offset 0.
  Word target;
  Word object_base;
  const char* names[2];  // The second is an alias, or null.
  const Elf64_Sym* symbol;
  const char* symbol_name;
  Word hook_data;

  template <class Function>
  Function* get_target() const {
    return reinterpret_cast<Function*>(target);
  }
};

// A thunk passes its Binding in the third floating-point argument register, which no wrapped
// function uses. So a hook declares two floating-point parameters before this one.
using BindingRegister = double;
inline const Binding& get_binding(BindingRegister bits) {
  return *std::bit_cast<const Binding*>(bits);
}

// The last parameters of a hook that has no floating-point parameter of its own.
#define BINDING_PARAMETERS double, double, BindingRegister binding_bits

struct Hook {
  template <class Function>
  Hook(Function* function, const char* name, const char* alias = nullptr, Word hook_data = 0)
      : address(reinterpret_cast<Word>(function)), names{name, alias}, data(hook_data) {}

  Word address;
  const char* names[2];
  Word data;
};

// These two must be called inside dl_iterate_phdr, whose lock serialises them.
void wrap_definitions(LoadedObject& object, const Hook& hook);
void rebind_slots(LoadedObject& object);

// The Binding whose thunk is at `address`, or null.
const Binding* find_binding_by_thunk(Word address);

// Each passes its hooks to wrap_definitions.
void wrap_mpi(LoadedObject& object);
void wrap_gemm(LoadedObject& object);
void wrap_fftw(LoadedObject& object);
void wrap_io(LoadedObject& object);
void wrap_gomp(LoadedObject& object);
void wrap_ompt(LoadedObject& object);
void wrap_dladdr(LoadedObject& object);

}  // namespace pintick::profiler
