#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "interface.hpp"

namespace pintick::profiler {

// The dynamic symbols and relocations of a loaded executable or library. No method takes a lock of
// the dynamic linker. Pages that `store` unprotects are protected again by the destructor.
class LoadedObject {
 public:
  explicit LoadedObject(const dl_phdr_info& info);
  LoadedObject(const LoadedObject&) = delete;
  LoadedObject& operator=(const LoadedObject&) = delete;
  ~LoadedObject() { restore_protection(); }

  Word get_base() const { return base_; }

  // Calls visit(symbol) for each version of the function `name` that this object defines.
  template <class Visit>
  void for_each_definition(const char* name, Visit visit, int type = STT_FUNC) const {
    for (Elf64_Sym& symbol : find_candidates(name)) {
      if (symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) == type &&
          std::strcmp(strings_ + symbol.st_name, name) == 0) {
        visit(symbol);
      }
    }
  }

  // The address of a function that this object defines, or 0.
  Word find_function(const char* name) const;

  // Calls visit(slot, symbol_name) for each GOT slot or data word that refers to a symbol. The name
  // is empty for the words of a library's variable that the executable has copied.
  template <class Visit>
  void for_each_slot(Visit visit) const {
    for (const auto table : {plt_relocations_, data_relocations_}) {
      for (const Elf64_Rela& relocation : table) {
        const Word address = base_ + relocation.r_offset;
        if (address % alignof(Word) != 0) continue;
        auto* slot = reinterpret_cast<Word*>(address);
        const Elf64_Sym& symbol = symbols_[ELF64_R_SYM(relocation.r_info)];
        const auto type = ELF64_R_TYPE(relocation.r_info);
        if (type == jump_slot_type || type == got_slot_type || type == data_word_type) {
          visit(*slot, strings_ + symbol.st_name);
        } else if (type == copy_type) {
          for (Word& word : std::span(slot, symbol.st_size / sizeof(Word))) visit(word, "");
        }
      }
    }
  }

  // Writes a word of this object, also in a read-only page. False if the kernel refuses.
  bool store(Word& word, Word value);

 private:
  struct UnprotectedPage {
    Word address;
    int protection;
  };

#if defined(__x86_64__)
  static constexpr Word jump_slot_type = R_X86_64_JUMP_SLOT, got_slot_type = R_X86_64_GLOB_DAT,
                        data_word_type = R_X86_64_64, copy_type = R_X86_64_COPY;
#else
  static constexpr Word jump_slot_type = R_AARCH64_JUMP_SLOT, got_slot_type = R_AARCH64_GLOB_DAT,
                        data_word_type = R_AARCH64_ABS64, copy_type = R_AARCH64_COPY;
#endif

  std::span<Elf64_Sym> find_candidates(const char* name) const;
  int get_protection(Word page) const;
  void restore_protection();

  Word base_;
  std::span<const Elf64_Phdr> segments_;
  Elf64_Sym* symbols_ = nullptr;
  const char* strings_ = nullptr;
  const std::uint32_t* gnu_hash_ = nullptr;
  const std::uint32_t* sysv_hash_ = nullptr;
  std::span<const Elf64_Rela> plt_relocations_;
  std::span<const Elf64_Rela> data_relocations_;
  UnprotectedPage unprotected_pages_[32]{};
  std::size_t unprotected_page_count_ = 0;
};

// Calls visit(const dl_phdr_info&) for each loaded object, in the order of loading.
template <class Visit>
void for_each_object(Visit visit) {
  ::dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) {
        (*static_cast<Visit*>(data))(*info);
        return 0;
      },
      &visit);
}

}  // namespace pintick::profiler
