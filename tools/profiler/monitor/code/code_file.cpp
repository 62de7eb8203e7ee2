#include "monitor/code/code_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "io_log.hpp"
#include "monitor/code/code_kinds.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"

namespace pintick::profiler {
namespace {

Elf_Scn* find_section(Elf* elf, std::string_view name, GElf_Shdr& header) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    const char* own_name =
        gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : nullptr;
    if (own_name != nullptr && own_name == name) return section;
  }
  return nullptr;
}

bool is_in_linkage_table(Elf* elf, Word address) {
  GElf_Shdr header{};
  return elf != nullptr &&
         std::ranges::any_of(std::array{".plt", ".plt.sec", ".plt.got"}, [&](const char* name) {
           return find_section(elf, name, header) != nullptr &&
                  address - header.sh_addr < header.sh_size;
         });
}

// libdw's standard search ends by loading debuginfod's client, which takes 10 MiB and as many
// milliseconds. So it runs only where it will find the file of the debug link.
int find_debug_file(Dwfl_Module* module, void** user_data, const char* module_name, Dwarf_Addr base,
                    const char* path, const char* link, GElf_Word checksum, char** found_path) {
  bool has_linked_file = false;
  const std::string directory =
      path != nullptr ? std::string(path, std::string_view(path).rfind('/') + 1) : "";
  for (const std::string& candidate :
       {directory, directory + ".debug/", "/usr/lib/debug" + directory})
    has_linked_file =
        has_linked_file ||
        (link != nullptr && ::access((*link == '/' ? link : candidate + link).c_str(), R_OK) == 0);
  return (has_linked_file ? dwfl_standard_find_debuginfo : dwfl_build_id_find_debuginfo)(
      module, user_data, module_name, base, path, link, checksum, found_path);
}

}  // namespace

CodeFile::CodeFile(const std::string& file_path, int descriptor)
    : path(text::printable(file_path)), name(path.substr(path.rfind('/') + 1)) {
  static constexpr Dwfl_Callbacks callbacks{dwfl_build_id_find_elf, find_debug_file, nullptr,
                                            nullptr};
  descriptor_ = tools::Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  if (descriptor >= 0) {
    Dwfl* session = dwfl_begin(&callbacks);
    module_ = dwfl_report_elf(session, name.c_str(), file_path.c_str(), descriptor, 0, true);
    dwfl_report_end(session, nullptr, nullptr);
    GElf_Addr bias = 0;
    if (module_ != nullptr) elf_ = dwfl_module_getelf(module_, &bias);
    if (module_ == nullptr) ::close(descriptor);
  }
  if (elf_ != nullptr) read_headers();
  if (kind != CodeKind::program) kind = kind_of_library(name);
  is_profiler = name.starts_with("libpintick_");
  if (GElf_Shdr header{};
      is_profiler && elf_ != nullptr && find_section(elf_, PINTICK_IO_SECTION, header) != nullptr)
    io_timer_ = {header.sh_addr, header.sh_size};
  is_loader = name.starts_with("ld-");
  is_runtime = kind != CodeKind::program && profiler::is_runtime(name);
  is_system = path.starts_with("/usr/lib") || path.starts_with("/lib");
  if (!may_be_program()) descriptor_ = tools::Descriptor();
}

void CodeFile::read_headers() {
  std::size_t segment_count = 0;
  elf_getphdrnum(elf_, &segment_count);
  bool is_executable = false;
  for (std::size_t i = 0; i < segment_count; ++i) {
    GElf_Phdr segment{};
    gelf_getphdr(elf_, static_cast<int>(i), &segment);
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      code_segments_.push_back(segment);
    is_executable = is_executable || segment.p_type == PT_INTERP;
  }
  GElf_Shdr header{};
  Elf_Data* dynamic = elf_getdata(find_section(elf_, ".dynamic", header), nullptr);
  is_executable = is_executable || dynamic == nullptr;
  GElf_Dyn entry{};
  for (int i = 0; dynamic != nullptr && gelf_getdyn(dynamic, i, &entry) != nullptr; ++i) {
    is_executable =
        is_executable || (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE) != 0);
    const char* soname =
        entry.d_tag == DT_SONAME ? elf_strptr(elf_, header.sh_link, entry.d_un.d_val) : nullptr;
    if (soname == nullptr) continue;
    name = text::printable(soname);
    return;
  }
  if (is_executable) kind = CodeKind::program;
}

Word CodeFile::compute_bias(Word start, Word file_offset) const {
  for (const GElf_Phdr& segment : code_segments_) {
    if (file_offset < segment.p_offset + segment.p_filesz)
      return start - file_offset - (segment.p_vaddr - segment.p_offset);
  }
  return start - file_offset;
}

Dwarf_Frame* CodeFile::find_frame_rule(Word address) {
  // A rule takes about a kilobyte, and most are of instructions that are sampled once.
  constexpr std::size_t max_rule_count = 4096;
  const auto known = frame_rules_.find(address);
  if (known != frame_rules_.end()) return known->second.get();
  if (elf_ == nullptr) return nullptr;
  if (frame_rules_.size() == max_rule_count) frame_rules_.clear();
  Dwarf_Frame* rule = nullptr;
  Dwarf_Addr bias = 0;
  Dwarf_CFI* table = dwfl_module_eh_cfi(module_, &bias);
  if ((table == nullptr || dwarf_cfi_addrframe(table, address - bias, &rule) != 0) &&
      is_user_code()) {
    table = dwfl_module_dwarf_cfi(module_, &bias);
    if (table != nullptr) dwarf_cfi_addrframe(table, address - bias, &rule);
  }
  return frame_rules_.emplace(address, FrameRule(rule, std::free)).first->second.get();
}

std::optional<Word> CodeFile::find_file_offset(Word address) const {
  for (const GElf_Phdr& segment : code_segments_) {
    if (address - segment.p_vaddr < segment.p_filesz)
      return segment.p_offset + (address - segment.p_vaddr);
  }
  return std::nullopt;
}

std::string_view CodeFile::get_bytes(Word address, std::size_t size) const {
  std::size_t file_size = 0;
  const char* image = elf_rawfile(elf_, &file_size);
  const std::optional<Word> offset = find_file_offset(address);
  return offset && *offset + size <= file_size ? std::string_view(image + *offset, size) : "";
}

// Through the mapping, each read would add many pages around it to the monitor's memory.
std::string CodeFile::read_bytes(Word address, std::size_t size) const {
  const std::optional<Word> offset = find_file_offset(address);
  if (!offset) return {};
  std::string bytes(size, '\0');
  return std::cmp_equal(::pread(descriptor_.get(), bytes.data(), size, static_cast<off_t>(*offset)),
                        size)
             ? bytes
             : "";
}

bool CodeFile::follows_call(Word address) const {
  const std::string_view code = get_bytes(address - 8, 8);
  if (code.empty()) return false;
#if defined(__x86_64__)
  const auto get_byte = [&](std::size_t distance) {
    return static_cast<unsigned char>(code[8 - distance]);
  };
  // A direct call, or else opcode FF /2 with any length of operand.
  return get_byte(5) == 0xe8 ||
         std::ranges::any_of(std::array<std::size_t, 5>{2, 3, 4, 6, 7}, [&](std::size_t length) {
           return get_byte(length) == 0xff && (get_byte(length - 1) & 0x38) == 0x10;
         });
#else
  std::uint32_t instruction = 0;
  std::memcpy(&instruction, code.data() + 4, sizeof instruction);
  return (instruction & 0xfc000000) == 0x94000000 ||
         (instruction & 0xfffffc1f) == 0xd63f0000;  // BL or BLR.
#endif
}

void CodeFile::read_function_extents() {
  function_extents_.emplace();
  GElf_Shdr header{};
  Elf_Data* data =
      elf_ != nullptr ? elf_getdata(find_section(elf_, ".eh_frame", header), nullptr) : nullptr;
  if (data == nullptr || data->d_buf == nullptr) return;
  const auto* identity = reinterpret_cast<const unsigned char*>(elf_getident(elf_, nullptr));
  Dwarf_CFI_Entry entry;
  for (Dwarf_Off offset = 0; dwarf_next_cfi(identity, data, true, offset, &offset, &entry) == 0;) {
    // Compilers for both architectures write the start as DW_EH_PE_pcrel | DW_EH_PE_sdata4.
    std::int32_t fields[2];
    if (dwarf_cfi_cie_p(&entry) || entry.fde.end - entry.fde.start < 8) continue;
    std::memcpy(fields, entry.fde.start, sizeof fields);
    const auto distance =
        entry.fde.start - static_cast<const std::uint8_t*>(data->d_buf) + fields[0];
    function_extents_->push_back(
        {header.sh_addr + static_cast<Word>(distance), static_cast<Word>(fields[1])});
  }
  std::ranges::sort(*function_extents_, {}, &Extent::start);
}

CodeFile::Extent CodeFile::find_function_extent(Word address) {
  if (!function_extents_) read_function_extents();
  const auto next = std::ranges::upper_bound(*function_extents_, address, {}, &Extent::start);
  return next != function_extents_->begin() && address - next[-1].start < next[-1].size ? next[-1]
                                                                                        : Extent{};
}

Word CodeFile::find_function_start(Word address) { return find_function_extent(address).start; }

std::string CodeFile::read_function_bytes(Word address) {
  const Extent extent = find_function_extent(address);
  return read_bytes(extent.start, extent.size);
}

void CodeFile::read_imports() {
  imports_.emplace();
  for (const char* section_name : {".rela.plt", ".rela.dyn"}) {
    GElf_Shdr header{};
    Elf_Data* relocations = elf_getdata(find_section(elf_, section_name, header), nullptr);
    Elf_Scn* symbol_section = elf_getscn(elf_, header.sh_link);
    if (relocations == nullptr || gelf_getshdr(symbol_section, &header) == nullptr) continue;
    Elf_Data* symbols = elf_getdata(symbol_section, nullptr);
    GElf_Rela relocation{};
    GElf_Sym symbol{};
    // The relative relocations come first, name no symbol, and can take tens of megabytes.
    for (auto i = static_cast<int>(relocations->d_size / sizeof(Elf64_Rela)) - 1;
         gelf_getrela(relocations, i, &relocation) != nullptr &&
         GELF_R_TYPE(relocation.r_info) != R_X86_64_RELATIVE;
         --i) {
      const int index = static_cast<int>(GELF_R_SYM(relocation.r_info));
      if (index != 0 && gelf_getsym(symbols, index, &symbol) != nullptr &&
          symbol.st_shndx == SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
        imports_->emplace(relocation.r_offset, elf_strptr(elf_, header.sh_link, symbol.st_name));
    }
  }
}

const char* CodeFile::find_called_import([[maybe_unused]] Word address) {
  Word slot = 0;
#if defined(__x86_64__)
  // The target of the instruction at `start`, if that is `opcode` and a 32-bit displacement.
  const auto find_target = [&](Word start, std::string_view opcode) -> Word {
    std::int32_t displacement = 0;
    const std::string code = read_bytes(start, opcode.size() + sizeof displacement);
    if (!code.starts_with(opcode)) return 0;
    std::memcpy(&displacement, code.data() + opcode.size(), sizeof displacement);
    return start + code.size() + static_cast<Word>(displacement);
  };
  slot = find_target(address - 6, "\xff\x15");  // With -fno-plt.
  const Word stub = find_target(address - 5, "\xe8");
  // A stub's jump may follow endbr64 and a bnd prefix.
  for (const char* jump :
       {"\xff\x25", "\xf3\x0f\x1e\xfa\xff\x25", "\xf3\x0f\x1e\xfa\xf2\xff\x25"}) {
    if (slot == 0 && stub != 0) slot = find_target(stub, jump);
  }
#endif
  if (slot == 0) return nullptr;
  if (!imports_) read_imports();
  const auto import = imports_->find(slot);
  return import != imports_->end() ? import->second : nullptr;
}

const Function* CodeFile::intern_function(const std::string& function_name, bool has_symbol) {
  const auto known = functions_.find(function_name);
  if (known != functions_.end()) return &known->second;
  return &functions_
              .emplace(function_name,
                       Function{function_name, this, kind_of_function(function_name, kind),
                                has_symbol, is_solver_name(function_name)})
              .first->second;
}

const std::vector<SourceFrame>& CodeFile::describe(Word address) {
  const auto [known, is_new] = descriptions_.try_emplace(address);
  std::vector<SourceFrame>& frames = known->second;
  if (!is_new) return frames;
  if (!symbols_) symbols_.emplace(module_);
  // A library's debug information would cost more time and memory than all the rest.
  if (!debug_info_ && elf_ != nullptr && is_user_code()) debug_info_.emplace(module_);
  std::vector<DebugInfo::Scope> scopes =
      debug_info_ ? debug_info_->find_scopes(address) : std::vector<DebugInfo::Scope>{};
  if (scopes.empty()) scopes.push_back({"", nullptr, 0});
  // gfortran gives every main program this symbol.
  const std::string symbol = symbols_->find_name(address);
  if (scopes[0].function.empty() || (!symbol.empty() && symbol != "MAIN__"))
    scopes[0].function = symbol;
  const bool has_symbol = !scopes[0].function.empty();
  if (!has_symbol && is_in_linkage_table(elf_, address)) {
    scopes[0].function = "(PLT stubs)";
  } else if (!has_symbol) {
    const Word start = find_function_start(address);
    scopes[0].function = start != 0 ? tools::format("{}+{:#x}", name, start) : "(no symbol)";
  }
  for (const DebugInfo::Scope& scope : scopes) {
    if (!scope.function.empty())
      frames.push_back({intern_function(scope.function, has_symbol), scope.file, scope.line});
  }
  return frames;
}

CodeFile& get_generated_code() {
  static CodeFile file("(generated or unloaded code)", -1);
  return file;
}

}  // namespace pintick::profiler
