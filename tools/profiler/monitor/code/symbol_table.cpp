#include "monitor/code/symbol_table.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

#include "monitor/code/function_names.hpp"

namespace pintick::profiler {

SymbolTable::SymbolTable(Dwfl_Module* module) {
  const int symbol_count = module != nullptr ? dwfl_module_getsymtab(module) : 0;
  for (int i = 1; i < symbol_count; ++i) {
    GElf_Sym symbol;
    GElf_Addr address = 0;
    const char* name =
        dwfl_module_getsym_info(module, i, &symbol, &address, nullptr, nullptr, nullptr);
    if (name == nullptr || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
      continue;
    by_address_.push_back({address, symbol.st_size, name});
    if (name[0] == '_' && name[1] == 'Z') mangled_names_.push_back(name);
  }
  std::sort(by_address_.begin(), by_address_.end(),
            [](const Symbol& a, const Symbol& b) { return a.start < b.start; });
}

std::string SymbolTable::find_name(Word address) {
  auto symbol = std::ranges::upper_bound(by_address_, address, {}, &Symbol::start);
  if (symbol == by_address_.begin()) return "";
  // Of the aliases, the one that a program would call: malloc, and not __libc_malloc.
  const auto get_rank = [](const char* name) {
    return std::tuple(std::strspn(name, "_"), std::strlen(name), std::string_view(name));
  };
  const Word start = std::prev(symbol)->start;
  const char* best = nullptr;
  while (symbol != by_address_.begin() && (--symbol)->start == start) {
    if (address - start < symbol->size &&
        (best == nullptr || get_rank(symbol->name) < get_rank(best)))
      best = symbol->name;
  }
  return best != nullptr ? demangle_symbol(best, has_overloads(best)) : "";
}

// A mangled name ends with the parameters, so overloads are neighbours in sorted order.
bool SymbolTable::has_overloads(const char* symbol_name) {
  if (!std::string_view(symbol_name).starts_with("_Z")) return false;
  const auto is_before = [](const char* a, const char* b) { return std::strcmp(a, b) < 0; };
  if (!std::exchange(are_names_sorted_, true))
    std::sort(mangled_names_.begin(), mangled_names_.end(), is_before);
  const std::string stripped = strip_symbol_suffix(symbol_name);
  const auto is_overload = [&](const char* other) {
    return demangle_symbol(other) == demangle_symbol(stripped) &&
           demangle_symbol(other, true) != demangle_symbol(stripped, true);
  };
  auto position =
      std::lower_bound(mangled_names_.begin(), mangled_names_.end(), stripped.c_str(), is_before);
  if (position != mangled_names_.begin() && is_overload(position[-1])) return true;
  while (position != mangled_names_.end() && strip_symbol_suffix(*position) == stripped) ++position;
  return position != mangled_names_.end() && is_overload(*position);
}

}  // namespace pintick::profiler
