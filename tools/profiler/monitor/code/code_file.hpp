#pragma once

#include <elfutils/libdwfl.h>

#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "monitor/code/debug_info.hpp"
#include "monitor/code/symbol_table.hpp"
#include "pintick/records/profile_parts.hpp"
#include "support/descriptor.hpp"

namespace pintick::profiler {

class CodeFile;

struct Function {
  std::string name;
  const CodeFile* file;
  CodeKind kind;
  bool has_symbol = true;
  bool is_solver = false;
};

// One frame of a stack as the source has it, which may be an inlined call.
struct SourceFrame {
  const Function* function;
  const char* source_file = nullptr;
  int line = 0;
};

// An executable or a shared library. Its addresses are those in the file's own headers. Each table
// is read at its first use, and the file stays open for as long as the monitor runs.
class CodeFile {
 public:
  // Takes over `descriptor`. If that is not of an ELF file, nothing is known but the name.
  CodeFile(const std::string& file_path, int descriptor);

  std::string path;
  std::string name;  // The soname, or else the file's name.
  CodeKind kind = CodeKind::other;
  bool is_profiler = false;
  bool is_loader = false;
  bool is_runtime = false;  // Such as the C library.
  bool is_system = false;   // Installed by the distribution.

  // The executable, or a library that may hold the program's own code.
  bool may_be_program() const {
    return kind == CodeKind::program || (kind == CodeKind::other && !is_runtime);
  }

  // Code that the user may have written, and so not a library that works for it.
  bool is_user_code() const {
    return may_be_program() && (kind == CodeKind::program || !is_system);
  }

  // What to subtract from an address in a mapping that has `file_offset` at `start`.
  Word compute_bias(Word start, Word file_offset) const;

  // How to find the caller's registers. Null without call frame information.
  Dwarf_Frame* find_frame_rule(Word address);

  // Whether a call instruction ends at `address`.
  bool follows_call(Word address) const;

  // By the call frame information, which a stripped file still has. 0 if it is unknown.
  Word find_function_start(Word address);

  // The machine code of the function at `address`. Empty if its extent is unknown.
  std::string read_function_bytes(Word address);

  // The symbol that the call which ends at `address` imports, or null. A tail call in the library
  // may have removed that function from the stack.
  const char* find_called_import(Word address);

  // Whether `address` is in the agent's function around a timed I/O call.
  bool is_io_timer(Word address) const { return address - io_timer_.start < io_timer_.size; }

  // The compiled function, and then those that are inlined there.
  const std::vector<SourceFrame>& describe(Word address);

  const Function* intern_function(const std::string& function_name, bool has_symbol = true);

 private:
  using FrameRule = std::unique_ptr<Dwarf_Frame, void (*)(void*)>;
  struct Extent {
    Word start;
    Word size;
  };

  void read_headers();
  void read_function_extents();
  Extent find_function_extent(Word address);
  void read_imports();
  std::optional<Word> find_file_offset(Word address) const;
  std::string_view get_bytes(Word address, std::size_t size) const;
  std::string read_bytes(Word address, std::size_t size) const;

  tools::Descriptor descriptor_;  // Only if it may be the program.
  Dwfl_Module* module_ = nullptr;
  Elf* elf_ = nullptr;
  std::vector<GElf_Phdr> code_segments_;
  std::unordered_map<Word, FrameRule> frame_rules_;
  std::optional<std::vector<Extent>> function_extents_;
  std::optional<std::map<Word, const char*>> imports_;  // By the address of the GOT slot.
  Extent io_timer_{};
  std::optional<SymbolTable> symbols_;
  std::optional<DebugInfo> debug_info_;
  std::map<std::string, Function> functions_;
  std::unordered_map<Word, std::vector<SourceFrame>> descriptions_;
};

// An instruction, the same in every process. `file` is never null.
struct CodeAddress {
  CodeFile* file;
  Word address;

  auto operator<=>(const CodeAddress&) const = default;
  const Function* get_function() const { return file->describe(address).front().function; }
};

// Stands for code that is in no file.
CodeFile& get_generated_code();

}  // namespace pintick::profiler
