#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <cerrno>
#include <csignal>
#include <cstdint>

#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/os/files/file_writers.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

// Whether every process that can open a file of this statfs type runs under this kernel.
inline bool is_local_file_system(std::uint32_t type) {
  constexpr std::uint32_t local_types[] = {0xEF53 /* ext4 */,      0x58465342 /* XFS */,
                                           0x9123683E /* Btrfs */, 0x2FC12FC1 /* ZFS */,
                                           0xF2F52010 /* F2FS */,  0x01021994 /* tmpfs */,
                                           0x858458F6 /* ramfs */, 0x794C7630 /* overlayfs */};
  for (const std::uint32_t local_type : local_types) {
    if (type == local_type) return true;
  }
  return false;
}

// The kernel refuses a read lease while any process, of any user or namespace, has the file open
// for writing. It grants leases only to the file's owner.
inline FileWriters probe_lease(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return FileWriters::unknown;
  FileWriters writers = FileWriters::unknown;
  struct statfs file_system{};
  // An open for writing signals the lease's holder. SIGIO would end it, and SIGURG is ignored.
  if (::fstatfs(file, &file_system) == 0 &&
      is_local_file_system(static_cast<std::uint32_t>(file_system.f_type)) &&
      ::fcntl(file, F_SETSIG, SIGURG) == 0) {
    if (::fcntl(file, F_SETLEASE, F_RDLCK) == 0) {
      ::fcntl(file, F_SETLEASE, F_UNLCK);  // A child that was just forked shares the descriptor.
      writers = FileWriters::none;
    } else if (errno == EAGAIN) {
      writers = FileWriters::present;
    }
  }
  ::close(file);
  return writers;
}

PINTICK_INLINE WriterStream find_writer_stream(const struct stat& file) {
  WriterStream found;
  for (const int pid : list_numeric_entries("/proc")) {
    for (const int descriptor : list_numeric_entries(proc_directory(pid) + "/fd")) {
      const std::string number = std::to_string(descriptor);
      // The descriptor's own file system is not asked, since its server may hang.
      struct statx stream{};
      if (::statx(AT_FDCWD, (proc_directory(pid) + "/fd/" + number).c_str(), AT_STATX_DONT_SYNC,
                  STATX_INO, &stream) != 0 ||
          stream.stx_ino != file.st_ino ||
          makedev(stream.stx_dev_major, stream.stx_dev_minor) != file.st_dev) {
        continue;
      }
      const std::string info = base_detail::read_file(proc_directory(pid) + "/fdinfo/" + number);
      const auto flags =
          base_detail::parse_integer(base_detail::find_field(info, "flags:"), 8).value_or(O_RDONLY);
      if ((flags & O_ACCMODE) == O_RDONLY) continue;
      found = {pid, descriptor, (flags & O_APPEND) != 0};
      if (!found.appends) return found;
    }
  }
  return found;
}

PINTICK_INLINE int share_writer_stream([[maybe_unused]] const WriterStream& writer) {
  int shared = -1;
#ifdef SYS_pidfd_getfd
  if (const auto process = static_cast<int>(::syscall(SYS_pidfd_open, writer.pid, 0));
      process >= 0) {
    shared = static_cast<int>(::syscall(SYS_pidfd_getfd, process, writer.descriptor, 0));
    ::close(process);
  }
#endif
  if (shared >= 0) ::lseek(shared, 0, SEEK_END);
  if (shared < 0) errno = ETXTBSY;
  return shared;
}

PINTICK_INLINE FileWriters find_writers(const std::string& path, const struct stat& file) {
  const FileWriters writers = probe_lease(path);
  return writers == FileWriters::unknown && find_writer_stream(file).pid > 0 ? FileWriters::present
                                                                             : writers;
}

// The size at which pintick created a file. Where writers are unknown, it tells an earlier report
// from a log.
inline constexpr const char* created_size_attribute = "user.pintick.size";

PINTICK_INLINE void record_created_size(int file, std::size_t size) {
  const std::string value = std::to_string(size);
  ::fsetxattr(file, created_size_attribute, value.data(), value.size(), 0);
}

PINTICK_INLINE bool has_created_size(const std::string& path, const struct stat& file) {
  char value[24] = {};
  return ::getxattr(path.c_str(), created_size_attribute, value, sizeof value - 1) > 0 &&
         std::to_string(file.st_size) == value;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
