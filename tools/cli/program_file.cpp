#include "program_file.hpp"

#include <link.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <vector>

#include "support/subprocess.hpp"

namespace pintick::cli {
namespace {

constexpr auto openmp_runtime_prefixes =
    std::to_array<std::string_view>({"libgomp", "libomp", "libiomp", "libnvomp", "libcraymp"});

// Those of C, and of the Fortran runtimes of GNU, LLVM and Intel.
constexpr auto process_start_functions = std::to_array<std::string_view>(
    {"fork", "_Fork", "vfork", "forkpty", "clone", "daemon", "system", "popen", "posix_spawn",
     "posix_spawnp", "pidfd_spawn", "pidfd_spawnp", "system_", "_gfortran_system",
     "_gfortran_system_sub", "_gfortran_execute_command_line_i4",
     "_gfortran_execute_command_line_i8", "_FortranAExecuteCommandLine",
     "for_execute_command_line"});

// What an executable needs from the dynamic linker. Empty for any other file.
class ElfImports {
 public:
  explicit ElfImports(const std::filesystem::path& path) {
    std::error_code error;
    file_size_ = std::filesystem::file_size(path, error);
    if (error) return;
    file_.open(path, std::ios::binary);
    const auto header = read_array<ElfW(Ehdr)>(0, sizeof(ElfW(Ehdr)));
    if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0 ||
        header[0].e_shentsize != sizeof(ElfW(Shdr)))
      return;
    const auto sections =
        read_array<ElfW(Shdr)>(header[0].e_shoff, header[0].e_shnum * sizeof(ElfW(Shdr)));
    for (const ElfW(Shdr) & section : sections) {
      if ((section.sh_type == SHT_DYNAMIC || section.sh_type == SHT_DYNSYM) &&
          section.sh_link < sections.size())
        read_names(section, sections[section.sh_link]);
    }
  }

  std::vector<std::string> libraries;
  std::vector<std::string> symbols;

 private:
  // Empty if the range lies outside the file.
  template <class Element>
  std::vector<Element> read_array(std::uintmax_t offset, std::uintmax_t byte_count) {
    if (offset > file_size_ || byte_count > file_size_ - offset) return {};
    std::vector<Element> elements(byte_count / sizeof(Element));
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(reinterpret_cast<char*>(elements.data()),
               static_cast<std::streamsize>(elements.size() * sizeof(Element)));
    if (!file_) elements.clear();
    return elements;
  }

  void read_names(const ElfW(Shdr) & section, const ElfW(Shdr) & string_section) {
    std::vector<char> strings = read_array<char>(string_section.sh_offset, string_section.sh_size);
    strings.push_back('\0');
    const auto get_string = [&](std::size_t offset) {
      return &strings[std::min(offset, strings.size() - 1)];
    };
    if (section.sh_type == SHT_DYNAMIC) {
      for (const auto& entry : read_array<ElfW(Dyn)>(section.sh_offset, section.sh_size)) {
        if (entry.d_tag == DT_NEEDED) libraries.emplace_back(get_string(entry.d_un.d_val));
      }
      return;
    }
    for (const auto& symbol : read_array<ElfW(Sym)>(section.sh_offset, section.sh_size)) {
      if (symbol.st_shndx == SHN_UNDEF) symbols.emplace_back(get_string(symbol.st_name));
    }
  }

  std::ifstream file_;
  std::uintmax_t file_size_ = 0;
};

bool is_openmp_runtime(const std::string& library) {
  return std::ranges::any_of(openmp_runtime_prefixes,
                             [&](std::string_view prefix) { return library.starts_with(prefix); });
}

bool starts_process(const std::string& symbol) {
  return std::ranges::contains(process_start_functions, symbol);
}

}  // namespace

bool is_single_team_program(const std::string& program) {
  const std::filesystem::path path = tools::find_program(program);
  // `pintick check` stands in for such a program.
  std::error_code error;
  if (std::filesystem::equivalent(path, "/proc/self/exe", error)) return true;
  const ElfImports imports(path);
  return std::ranges::any_of(imports.libraries, is_openmp_runtime) &&
         std::ranges::none_of(imports.symbols, starts_process);
}

}  // namespace pintick::cli
