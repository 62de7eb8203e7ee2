#include "agent/loaded_object.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <iterator>

namespace pintick::profiler {
namespace {

Word get_page_size() { return static_cast<Word>(::getpagesize()); }
Word round_down_to_page(Word address) { return address & ~(get_page_size() - 1); }

std::uint32_t compute_gnu_hash(const char* name) {
  std::uint32_t hash = 5381;
  for (; *name != '\0'; ++name) hash = hash * 33 + static_cast<unsigned char>(*name);
  return hash;
}

Word find_tag_value(const Elf64_Dyn* entry, Elf64_Sxword tag) {
  for (; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

}  // namespace

LoadedObject::LoadedObject(const dl_phdr_info& info)
    : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {
  const auto segment = std::ranges::find(segments_, Elf64_Word{PT_DYNAMIC}, &Elf64_Phdr::p_type);
  if (segment == segments_.end()) return;
  const auto* dynamic = reinterpret_cast<const Elf64_Dyn*>(base_ + segment->p_vaddr);
  // glibc adds the base to these entries, except in a read-only section such as the vDSO's.
  const auto find_table = [&](Elf64_Sxword tag) {
    const Word value = find_tag_value(dynamic, tag);
    return reinterpret_cast<void*>(value != 0 && value < base_ ? base_ + value : value);
  };
  const auto find_relocations = [&](Elf64_Sxword tag, Elf64_Sxword size_tag) {
    return std::span(static_cast<const Elf64_Rela*>(find_table(tag)),
                     find_tag_value(dynamic, size_tag) / sizeof(Elf64_Rela));
  };
  symbols_ = static_cast<Elf64_Sym*>(find_table(DT_SYMTAB));
  strings_ = static_cast<const char*>(find_table(DT_STRTAB));
  gnu_hash_ = static_cast<const std::uint32_t*>(find_table(DT_GNU_HASH));
  sysv_hash_ = static_cast<const std::uint32_t*>(find_table(DT_HASH));
  plt_relocations_ = find_relocations(DT_JMPREL, DT_PLTRELSZ);
  // The relative relocations come first, are the majority, and name no symbol.
  const auto all = find_relocations(DT_RELA, DT_RELASZ);
  data_relocations_ = all.subspan(std::min(all.size(), find_tag_value(dynamic, DT_RELACOUNT)));
}

// The hash chain of `name`, or every symbol of an object that has only a System V hash table.
std::span<Elf64_Sym> LoadedObject::find_candidates(const char* name) const {
  if (gnu_hash_ == nullptr) return {symbols_, sysv_hash_ != nullptr ? sysv_hash_[1] : 0};
  const std::uint32_t bucket_count = gnu_hash_[0];
  const std::uint32_t first_hashed_index = gnu_hash_[1];
  const std::uint32_t bloom_word_count = gnu_hash_[2];
  if (bucket_count == 0) return {};
  const std::uint32_t* buckets = gnu_hash_ + 4 + 2 * bloom_word_count;
  const std::uint32_t first_index = buckets[compute_gnu_hash(name) % bucket_count];
  if (first_index == 0) return {};
  const std::uint32_t* chain = buckets + bucket_count + (first_index - first_hashed_index);
  std::size_t length = 1;
  while ((chain[length - 1] & 1) == 0) ++length;
  return {symbols_ + first_index, length};
}

Word LoadedObject::find_function(const char* name) const {
  Word address = 0;
  for_each_definition(name, [&](const Elf64_Sym& symbol) { address = base_ + symbol.st_value; });
  return address;
}

// The protection that the dynamic linker left on `page` after relocation.
int LoadedObject::get_protection(Word page) const {
  int protection = PROT_READ;
  for (const Elf64_Phdr& segment : segments_) {
    const Word begin = base_ + segment.p_vaddr;
    const Word end = begin + segment.p_memsz;
    if (page < round_down_to_page(begin) || page >= end) continue;
    if (segment.p_type == PT_GNU_RELRO && page < round_down_to_page(end)) return PROT_READ;
    if (segment.p_type != PT_LOAD) continue;
    if ((segment.p_flags & PF_W) != 0) protection |= PROT_WRITE;
    if ((segment.p_flags & PF_X) != 0) protection |= PROT_EXEC;
  }
  return protection;
}

bool LoadedObject::store(Word& word, Word value) {
  const Word page = round_down_to_page(reinterpret_cast<Word>(&word));
  const int protection = get_protection(page);
  const std::span unprotected(unprotected_pages_, unprotected_page_count_);
  if ((protection & PROT_WRITE) == 0 &&
      std::ranges::count(unprotected, page, &UnprotectedPage::address) == 0) {
    if (unprotected_page_count_ == std::size(unprotected_pages_)) restore_protection();
    if (::mprotect(reinterpret_cast<void*>(page), get_page_size(), protection | PROT_WRITE) != 0)
      return false;
    unprotected_pages_[unprotected_page_count_++] = {page, protection};
  }
  std::atomic_ref(word).store(value, std::memory_order_release);
  return true;
}

void LoadedObject::restore_protection() {
  for (const auto& [address, protection] : std::span(unprotected_pages_, unprotected_page_count_))
    ::mprotect(reinterpret_cast<void*>(address), get_page_size(), protection);
  unprotected_page_count_ = 0;
}

}  // namespace pintick::profiler
