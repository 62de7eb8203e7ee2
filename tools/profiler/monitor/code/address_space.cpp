#include "monitor/code/address_space.hpp"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "monitor/clock.hpp"
#include "pintick/os/procfs/proc.hpp"

namespace pintick::profiler {
namespace {

// Every process has the same image as the monitor.
int open_vdso(std::size_t size) {
  const int file = ::memfd_create("vdso", MFD_CLOEXEC);
  if (::write(file, reinterpret_cast<const void*>(::getauxval(AT_SYSINFO_EHDR)), size) > 0)
    return file;
  ::close(file);
  return -1;
}

int open_regular_file(const std::string& path) {
  struct stat file{};
  return ::stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode)
             ? ::open(path.c_str(), O_RDONLY | O_CLOEXEC)
             : -1;
}

}  // namespace

bool AddressSpace::read(Word address, void* buffer, std::size_t size) const {
  const iovec local{buffer, size};
  const iovec remote{reinterpret_cast<void*>(address), size};
  return ::process_vm_readv(task_, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(size);
}

void AddressSpace::add_mapping(const os_detail::MemoryMapping& mapping) {
  auto next = mappings_.upper_bound(mapping.start);
  while (next != mappings_.end() && next->second.listed.start < mapping.end)
    next = mappings_.erase(next);
  mappings_.emplace(mapping.end, Mapping{mapping});
}

void AddressSpace::clear() {
  mappings_.clear();
  next_reload_seconds_ = 0;
}

CodeFile& AddressSpace::open_file(const os_detail::MemoryMapping& mapping) const {
  static std::map<std::pair<std::uint64_t, std::string>, CodeFile> files;
  constexpr std::string_view deleted_mark = " (deleted)";
  const bool is_vdso = mapping.path == "[vdso]";
  if (mapping.inode == 0 && !is_vdso) return get_generated_code();
  const bool is_deleted = mapping.path.ends_with(deleted_mark);
  const std::string path =
      mapping.path.substr(0, mapping.path.size() - (is_deleted ? deleted_mark.size() : 0));
  const auto known = files.find({mapping.inode, path});
  if (known != files.end()) return known->second;

  const std::string directory = os_detail::proc_directory(task_);
  struct stat executable{};
  int descriptor = -1;
  if (is_vdso) {
    descriptor = open_vdso(mapping.end - mapping.start);
  } else if (::stat((directory + "/exe").c_str(), &executable) == 0 &&
             executable.st_ino == mapping.inode) {
    descriptor = open_regular_file(directory + "/exe");  // It may have been rebuilt meanwhile.
  } else if (!is_deleted) {
    descriptor =
        open_regular_file(directory + "/root" + path);  // The process may be in a container.
  }
  if (descriptor < 0 && !is_deleted) descriptor = open_regular_file(path);
  return files.try_emplace({mapping.inode, path}, path, descriptor).first->second;
}

std::optional<CodeAddress> AddressSpace::find_code(Word address) {
  const auto entry = mappings_.upper_bound(address);
  if (entry == mappings_.end() || address < entry->second.listed.start) return std::nullopt;
  Mapping& mapping = entry->second;
  if (mapping.file == nullptr) {
    mapping.file = &open_file(mapping.listed);
    mapping.bias = mapping.file->compute_bias(mapping.listed.start, mapping.listed.offset);
  }
  return CodeAddress{mapping.file,
                     mapping.file == &get_generated_code() ? 0 : address - mapping.bias};
}

std::optional<CodeAddress> AddressSpace::look_up_code(Word address) {
  if (const auto code = find_code(address)) return code;
  const double start = get_seconds();
  if (start < next_reload_seconds_) return std::nullopt;
  for (const os_detail::MemoryMapping& mapping :
       os_detail::read_maps(os_detail::proc_directory(task_))) {
    if (mapping.is_executable) add_mapping(mapping);
  }
  const auto code = find_code(address);
  // A bad frame in every sample must not cost more than a thousandth of the time.
  if (!code) next_reload_seconds_ = start + 1000 * (get_seconds() - start);
  return code;
}

}  // namespace pintick::profiler
