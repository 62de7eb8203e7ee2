#include "monitor/code/debug_info.hpp"

#include <dwarf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "monitor/code/function_names.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/procfs/proc.hpp"

namespace pintick::profiler {
namespace {

std::string get_function_name(Dwarf_Die& die) {
  Dwarf_Attribute attribute;
  if (const char* symbol =
          dwarf_formstring(dwarf_attr_integrate(&die, DW_AT_linkage_name, &attribute)))
    return demangle_symbol(symbol);
  const char* name = dwarf_diename(&die);
  return name != nullptr ? text::printable(strip_symbol_suffix(name)) : "";
}

Dwarf_Word get_number(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
  return number;
}

// The whole pages from .debug_info up to the section headers, to which libelf may write. Empty if
// it has read or decompressed the section to the heap.
std::span<char> find_mapped_units(const Dwarf_Die& first_unit, Dwarf* dwarf) {
  Dwarf_Off size = 0;
  std::size_t file_size = 0;
  GElf_Ehdr header{};
  gelf_getehdr(dwarf_getelf(dwarf), &header);
  const Word file_end =
      reinterpret_cast<Word>(elf_rawfile(dwarf_getelf(dwarf), &file_size)) + header.e_shoff;
  const auto page = static_cast<Word>(::getpagesize());
  const Word start = (reinterpret_cast<Word>(first_unit.addr) / page + 1) * page;
  for (const os_detail::MemoryMapping& mapping : os_detail::read_maps("/proc/self")) {
    if (mapping.inode != 0 && mapping.start <= start && start < std::min(mapping.end, file_end))
      size = std::min(mapping.end, file_end) - start;
  }
  return {reinterpret_cast<char*>(start), size / page * page};
}

}  // namespace

DebugInfo::DebugInfo(Dwfl_Module* module) {
  constexpr std::size_t units_between_releases = 64;
  std::size_t unit_count = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias_)) != nullptr;) {
    if (unit_count == 0)
      mapped_units_ = find_mapped_units(*unit, dwfl_module_getdwarf(module, &bias_));
    add_ranges(units_, *unit);
    if (++unit_count % units_between_releases == 0) release_pages();
  }
}

// The kernel maps many pages around each that is read, which for a large program would be most of
// the monitor's memory. They stay in the page cache.
void DebugInfo::release_pages() const {
  ::madvise(mapped_units_.data(), mapped_units_.size(), MADV_DONTNEED);
}

void DebugInfo::add_ranges(RangesByEnd& ranges, Dwarf_Die& die) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t offset = 0; (offset = dwarf_ranges(&die, offset, &base, &start, &end)) > 0;) {
    // The linker puts the code that it discards at 0.
    if (start != 0 && start < end) ranges.try_emplace(end, Range{start, die});
  }
}

// Adds the functions under `parent`, or else the calls that are inlined directly in it.
void DebugInfo::add_scopes(RangesByEnd& scopes, Dwarf_Die& parent, bool finds_functions) {
  Dwarf_Die child;
  for (int status = dwarf_child(&parent, &child); status == 0;
       status = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag == (finds_functions ? DW_TAG_subprogram : DW_TAG_inlined_subroutine))
      add_ranges(scopes, child);
    const bool may_hold_functions = tag == DW_TAG_subprogram || tag == DW_TAG_namespace ||
                                    tag == DW_TAG_module || tag == DW_TAG_class_type ||
                                    tag == DW_TAG_structure_type;
    if (tag == DW_TAG_lexical_block ||
        (finds_functions && may_hold_functions && dwarf_hasattr(&child, DW_AT_declaration) == 0))
      add_scopes(scopes, child, finds_functions);
  }
}

Dwarf_Die* DebugInfo::find_scope(Dwarf_Die& parent, Word address, bool finds_functions) {
  constexpr std::size_t scopes_between_releases = 64;
  const auto [known, is_new] = scopes_.try_emplace(parent.addr);
  if (is_new) add_scopes(known->second, parent, finds_functions);
  if (is_new && scopes_.size() % scopes_between_releases == 0) release_pages();
  return find_die(known->second, address);
}

Dwarf_Die* DebugInfo::find_die(RangesByEnd& ranges, Word address) {
  const auto range = ranges.upper_bound(address);
  return range != ranges.end() && range->second.start <= address ? &range->second.die : nullptr;
}

std::vector<DebugInfo::Scope> DebugInfo::find_scopes(Word address) {
  address -= bias_;
  Dwarf_Die* unit = find_die(units_, address);
  if (unit == nullptr) return {};

  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(unit, &files, nullptr);

  std::vector<Scope> scopes(1, {"", nullptr, 0});
  if (Dwarf_Die* die = find_scope(*unit, address, true)) {
    scopes[0].function = get_function_name(*die);
    while ((die = find_scope(*die, address, false)) != nullptr) {
      Dwarf_Die& scope = *die;
      scopes.back().file =
          dwarf_filesrc(files, get_number(scope, DW_AT_call_file), nullptr, nullptr);
      scopes.back().line = static_cast<int>(get_number(scope, DW_AT_call_line));
      scopes.push_back({get_function_name(scope), nullptr, 0});
    }
  }
  if (Dwarf_Line* line = dwarf_getsrc_die(unit, address)) {
    scopes.back().file = dwarf_linesrc(line, nullptr, nullptr);
    dwarf_lineno(line, &scopes.back().line);
  }
  return scopes;
}

}  // namespace pintick::profiler
