#pragma once

#include <fcntl.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>

#include "pintick/base/parse.hpp"
#include "pintick/records/launchers.hpp"
#include "pintick/region/process_start.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

PINTICK_INLINE OpenFile OpenFile::behind(int descriptor) noexcept {
  struct stat file{};
  const bool is_open = ::fstat(descriptor, &file) == 0;
  return {is_open, file.st_dev, file.st_ino};
}

PINTICK_INLINE bool OpenFile::is_behind(int descriptor) const noexcept {
  const OpenFile now = behind(descriptor);
  return open && now.open && now.device == device && now.inode == inode;
}

PINTICK_INLINE StreamHandle::~StreamHandle() {
  if (is_owner_) ::close(descriptor_);
}

PINTICK_INLINE void ProcessStart::record() noexcept {
  if (::getcwd(directory, sizeof directory) == nullptr) directory[0] = '\0';
  output = OpenFile::behind(STDOUT_FILENO);
  errors = OpenFile::behind(STDERR_FILENO);
}

PINTICK_INLINE void ProcessStart::copy_errors() noexcept {
  // The program's files keep their numbers, and scripts, which pick round ones, keep theirs.
  constexpr int min_copy_descriptor = 613;
  struct stat file{};
  if (!errors.is_behind(STDERR_FILENO) || ::fstat(STDERR_FILENO, &file) != 0) return;
  const bool may_stay_writable = S_ISREG(file.st_mode) || is_main_process();
  const StreamHandle source(
      may_stay_writable ? STDERR_FILENO : ::open("/proc/self/fd/2", O_PATH | O_CLOEXEC),
      !may_stay_writable);
  errors_copy = ::fcntl(source, F_DUPFD_CLOEXEC, min_copy_descriptor);
}

PINTICK_INLINE void ProcessStart::close_copy() noexcept {
  if (errors.is_behind(errors_copy)) ::close(errors_copy);
  errors_copy = -1;
}

PINTICK_INLINE StreamHandle ProcessStart::original(int descriptor) const noexcept {
  if (descriptor == STDOUT_FILENO)
    return StreamHandle(output.is_behind(descriptor) ? descriptor : -1);
  if (descriptor != STDERR_FILENO || errors.is_behind(descriptor)) return StreamHandle(descriptor);
  if (!errors.is_behind(errors_copy)) return StreamHandle(-1);
  if ((::fcntl(errors_copy, F_GETFL) & O_PATH) == 0) return StreamHandle(errors_copy);
  char path[32];
  std::snprintf(path, sizeof path, "/proc/self/fd/%d", errors_copy);
  // O_NONBLOCK, since a named pipe may have no reader left.
  const int reopened = ::open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (reopened >= 0) ::fcntl(reopened, F_SETFL, 0);
  return StreamHandle(reopened, reopened >= 0);
}

PINTICK_INLINE bool ProcessStart::is_main_process() noexcept {
  const char* profiled = std::getenv("PINTICK_PROFILING");  // Starts with a process id.
  if (profiled != nullptr && base_detail::parse_leading_integer(profiled) == ::getpid())
    return true;
  char path[32];
  std::snprintf(path, sizeof path, "/proc/%d/comm", static_cast<int>(::getppid()));
  const StreamHandle file(::open(path, O_RDONLY | O_CLOEXEC), true);
  char name[32] = {};
  const ssize_t length = ::read(file, name, sizeof name);
  if (length > 0) name[length - 1] = '\0';  // The newline.
  return records_detail::is_launcher_program(name);
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
