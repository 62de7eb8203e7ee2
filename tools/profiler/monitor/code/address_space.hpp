#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "monitor/code/code_file.hpp"
#include "pintick/os/procfs/parse.hpp"

namespace pintick::profiler {

// Another process's memory, and the files of its code. It keeps the latter after the process ends.
class AddressSpace {
 public:
  // Any live thread of the process, since its first may have ended.
  void set_task(int task) { task_ = task; }

  // False if any of it is unmapped, or the kernel refuses.
  bool read(Word address, void* buffer, std::size_t size) const;

  void add_mapping(const os_detail::MemoryMapping& mapping);
  void clear();  // At exec.

  // Empty if `address` is in no executable mapping that is known.
  std::optional<CodeAddress> find_code(Word address);

  // The same, but it may read the process's map again.
  std::optional<CodeAddress> look_up_code(Word address);

  CodeAddress resolve(Word address) {
    return look_up_code(address).value_or(CodeAddress{&get_generated_code(), 0});
  }

 private:
  struct Mapping {
    os_detail::MemoryMapping listed;
    CodeFile* file = nullptr;  // Opened at the first use.
    Word bias = 0;
  };

  CodeFile& open_file(const os_detail::MemoryMapping& mapping) const;

  int task_ = 0;
  std::map<Word, Mapping> mappings_;  // By their end.
  double next_reload_seconds_ = 0;
};

}  // namespace pintick::profiler
