#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/files/file_writers.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE bool write_all(int descriptor, const std::string& content) {
  for (std::size_t offset = 0; offset < content.size();) {
    const ssize_t written = ::write(descriptor, content.data() + offset, content.size() - offset);
    if (written >= 0) {
      offset += static_cast<std::size_t>(written);
    } else if (errno == EAGAIN) {
      pollfd until_writable{descriptor, POLLOUT, 0};
      ::poll(&until_writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

inline bool write_and_close(int descriptor, const std::string& content) {
  if (descriptor < 0) return false;
  const bool written = write_all(descriptor, content);
  return ::close(descriptor) == 0 && written;
}

PINTICK_INLINE WriteTarget::WriteTarget(const std::string& requested_path) : path(requested_path) {
  follow_links();
  struct stat file{};
  if (is_stream || ::stat(path.c_str(), &file) != 0) return;
  // As in `--output job.log >> job.log`, where a new file would lose what is written later too.
  for (const int standard : {STDERR_FILENO, STDOUT_FILENO}) {
    struct stat stream{};
    if (::fstat(standard, &stream) == 0 && S_ISREG(stream.st_mode) &&
        stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) {
      descriptor = standard;
    }
  }
  is_stream = descriptor >= 0 || !S_ISREG(file.st_mode);
  if (is_stream) return;
  const FileWriters writers = find_writers(path, file);
  is_stream = writers == FileWriters::present;
  may_be_log = writers == FileWriters::unknown && !has_created_size(path, file);
}

PINTICK_INLINE void WriteTarget::follow_links() {
  constexpr int max_link_count = 40;  // As in the kernel.
  char buffer[4096];
  for (int links = 0; links < max_link_count; ++links) {
    const std::string directory = path.substr(0, path.rfind('/') + 1);
    const std::string real = ::realpath((directory + '.').c_str(), buffer) ? buffer : "";
    if (real.starts_with("/proc/") && real.ends_with("/fd")) {
      const std::string self_directory = ::realpath("/proc/self", buffer) ? buffer : "";
      const std::string name = path.substr(directory.size());
      const int number = static_cast<int>(base_detail::parse_integer(name).value_or(0));
      if (real.starts_with(self_directory + '/') && name == std::to_string(number))
        descriptor = number;
      is_stream = true;
      return;
    }
    const ssize_t length = ::readlink(path.c_str(), buffer, sizeof buffer);
    if (length <= 0) return;
    path = (buffer[0] == '/' ? "" : directory) + std::string(buffer, buffer + length);
  }
  is_stream = true;  // A loop of links, which open then reports.
}

PINTICK_INLINE WriteTarget find_report_target(const std::string& path) {
  WriteTarget target(path);
  for (const char* extension : {".json", ".csv", ".html", ".folded", ".pprof"}) {
    if (text::lower(path).ends_with(extension)) return target;
  }
  target.is_stream = target.is_stream || target.may_be_log;
  return target;
}

PINTICK_INLINE int open_stream(const std::string& path, int extra_flags) {
  struct stat file{};
  if (::stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode)) {
    const WriterStream writer = find_writer_stream(file);
    if (writer.pid > 0 && !writer.appends) return share_writer_stream(writer);
  }
  return ::open(path.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC | extra_flags);
}

PINTICK_INLINE bool replace_file(const std::string& path, const std::string& content) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  // A rename would get past the protection of a read-only file.
  if (exists && ::access(path.c_str(), W_OK) != 0) return false;
  const std::string temporary_path = path + ".part" + std::to_string(this_task());
  const int file =
      ::open(temporary_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (file < 0) return false;
  record_created_size(file, content.size());
  if (exists) ::fchmod(file, old.st_mode);
  if (write_and_close(file, content) && ::rename(temporary_path.c_str(), path.c_str()) == 0)
    return true;
  const int error_number = errno;
  ::unlink(temporary_path.c_str());
  errno = error_number;
  return false;
}

PINTICK_INLINE Error write_error(const std::string& path, int error_number) {
  return Error{"cannot write " + text::quoted(path) + ": " + std::strerror(error_number) +
               "; choose another path"};
}

// `path` is the target's as the caller gave it. Throws Error.
inline void write_to(const WriteTarget& target, const std::string& path,
                     const std::string& content) {
  if (target.descriptor == STDOUT_FILENO) std::fflush(stdout);
  const bool written = target.descriptor >= 0 ? write_all(target.descriptor, content)
                       : target.is_stream     ? write_and_close(open_stream(target.path), content)
                                              : replace_file(target.path, content);
  if (written) return;
  const int error_number = errno;
  if (error_number != ETXTBSY) throw write_error(path, error_number);
  write_all(STDERR_FILENO, "pintick: another process would overwrite an addition to " +
                               text::quoted(path) + ", so it follows here instead.\n" + content);
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE void write_file(const std::string& path, const std::string& content) {
  os_detail::write_to(os_detail::WriteTarget(path), path, content);
}

PINTICK_INLINE void write_report(const std::string& path, const std::string& content) {
  os_detail::write_to(os_detail::find_report_target(path), path, content);
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
