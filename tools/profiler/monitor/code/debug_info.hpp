#pragma once

#include <elfutils/libdwfl.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "interface.hpp"

namespace pintick::profiler {

// The source lines and inlined calls in a file's DWARF, which may be in a separate debug file.
class DebugInfo {
 public:
  struct Scope {
    std::string function;
    const char* file;  // Null if unknown. Of the line in `function` that is being executed.
    int line;
  };

  explicit DebugInfo(Dwfl_Module* module);

  // The compiled function at `address`, and then those that are inlined there. Empty if unknown.
  std::vector<Scope> find_scopes(Word address);

 private:
  struct Range {
    Word start;
    Dwarf_Die die;
  };
  using RangesByEnd = std::map<Word, Range>;

  static void add_ranges(RangesByEnd& ranges, Dwarf_Die& die);
  static void add_scopes(RangesByEnd& scopes, Dwarf_Die& parent, bool finds_functions);
  Dwarf_Die* find_scope(Dwarf_Die& parent, Word address, bool finds_functions);
  void release_pages() const;
  static Dwarf_Die* find_die(RangesByEnd& ranges, Word address);

  Dwarf_Addr bias_ = 0;
  // libdw's own lookup needs .debug_aranges, which clang omits, and does not enter Fortran modules.
  RangesByEnd units_;
  std::map<const void*, RangesByEnd> scopes_;  // By the unit, function or inlined call around them.
  std::span<char> mapped_units_;  // The debug sections, if they are mapped from the file.
};

}  // namespace pintick::profiler
