#pragma once

#include <elfutils/libdwfl.h>

#include <string>
#include <vector>

#include "interface.hpp"

namespace pintick::profiler {

// The functions of an ELF file and of its separate debug file, by address.
class SymbolTable {
 public:
  explicit SymbolTable(Dwfl_Module* module);

  // Demangled, with its parameters if the file has overloads. Empty if no symbol covers `address`.
  std::string find_name(Word address);

 private:
  struct Symbol {
    Word start;
    Word size;
    const char* name;
  };

  bool has_overloads(const char* symbol_name);

  std::vector<Symbol> by_address_;
  std::vector<const char*> mangled_names_;  // Sorted at the first use.
  bool are_names_sorted_ = false;
};

}  // namespace pintick::profiler
