#include "monitor/code/function_names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "pintick/base/text.hpp"

namespace pintick::profiler {
namespace {

// Keeps what follows the parameters of a function that encloses a lambda.
std::string remove_parameters(const std::string& name) {
  int depth = 0;
  for (std::size_t at = name.rfind(')'); at != std::string::npos && at > 0; --at) {
    depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

// A template's name starts with its return type, which ends at the last space outside brackets.
std::string remove_return_type(const std::string& name) {
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0;
       at < name.size() && !(depth == 0 && name.compare(at, 8, "operator") == 0); ++at) {
    depth += std::string_view("<({[").contains(name[at])   ? 1
             : std::string_view(">)}]").contains(name[at]) ? -1
                                                           : 0;
    if (depth == 0 && name[at] == ' ' && name.compare(at, 6, " const") != 0) start = at + 1;
  }
  return name.ends_with('>') ? name.substr(start) : name;
}

std::string demangle_fortran(std::string symbol) {
  const auto join = [&](std::size_t module_start, std::size_t separator,
                        std::size_t separator_size) {
    return symbol.substr(module_start, separator - module_start) +
           "::" + symbol.substr(separator + separator_size);
  };
  const std::size_t gnu = symbol.find("_MOD_");
  if (symbol.starts_with("__") && gnu != std::string::npos && gnu > 2) return join(2, gnu, 5);
  const std::size_t flang = symbol.find('P');
  if (symbol.starts_with("_QM") && flang != std::string::npos) return join(3, flang, 1);
  if (symbol.starts_with("_QP")) return symbol.substr(3);
  // An external procedure is in lower case, with an underscore appended.
  if (symbol.size() < 2 || symbol.starts_with('_') || !symbol.ends_with('_') ||
      symbol != text::lower(symbol))
    return symbol;
  symbol.pop_back();
  const std::size_t intel = symbol.find("_mp_");
  return intel != std::string::npos ? join(0, intel, 4) : symbol;
}

}  // namespace

std::string strip_symbol_suffix(std::string symbol) {
  // Go's names have dots of their own, so only a dot before one of these starts a suffix.
  for (const char* suffix :
       {"@", ".cold", ".part.", ".isra.", ".constprop.", ".lto_priv.", ".localalias", "._omp_fn.",
        ".omp_", ".llvm.", ".specialized.", ".__uniq."}) {
    symbol.resize(std::min(symbol.find(suffix, 1), symbol.size()));
  }
  // gcc numbers nested functions.
  const std::size_t last = symbol.find_last_not_of("0123456789");
  if (last != std::string::npos && last > 0 && last + 1 < symbol.size() && symbol[last] == '.')
    symbol.resize(last);
  return symbol;
}

std::string demangle_symbol(const std::string& symbol, bool keeps_parameters) {
  const std::string stripped = strip_symbol_suffix(symbol);
  if (!stripped.starts_with("_Z")) return text::printable(demangle_fortran(stripped));
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(stripped.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled) return text::printable(stripped);
  const std::string full_name = demangled.get();
  const std::string name = remove_parameters(full_name);
  return text::printable(remove_return_type(name) +
                         (keeps_parameters ? full_name.substr(name.size()) : ""));
}

}  // namespace pintick::profiler
