#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/files/write_file.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/region/output.hpp"
#include "pintick/region/process_start.hpp"
#include "pintick/region/read_trace.hpp"
#include "pintick/region/thread_state_guard.hpp"
#include "pintick/report/output.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

// The program's own files may still be in its buffers, and they come first.
inline constexpr std::uint64_t reserved_bytes = 1 << 20;  // Several times those of C and Fortran.

inline bool has_free_space(const struct statvfs& disk, std::size_t bytes) {
  errno = ENOSPC;
  // Some file systems report no size at all.
  return disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= bytes + reserved_bytes;
}

inline bool replace_if_space(const std::string& path, const std::string& content) {
  struct statvfs disk{};
  ::statvfs((path.substr(0, path.rfind('/') + 1) + '.').c_str(), &disk);
  return has_free_space(disk, content.size()) && os_detail::replace_file(path, content);
}

// Where the program prints to the same place, the report must not land inside one of its lines.
inline void flush_if_shared(int stream) {
  pollfd reader{STDOUT_FILENO, POLLOUT, 0};
  if (interrupts_program || !OpenFile::behind(stream).is_behind(STDOUT_FILENO) ||
      ::poll(&reader, 1, 0) < 0 || (reader.revents & POLLERR) != 0 || ::ftrylockfile(stdout) != 0) {
    return;
  }
  std::fflush(stdout);
  ::funlockfile(stdout);
}

// The stream may be the program's log, which must not pass `ulimit -f` because of us.
PINTICK_INLINE bool append_if_space(int stream, const std::string& content) {
  struct stat file{};
  if (::fstat(stream, &file) != 0) return false;
  if (S_ISREG(file.st_mode)) {
    struct statvfs disk{};
    ::fstatvfs(stream, &disk);
    if (!has_free_space(disk, content.size())) return false;
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    errno = EFBIG;
    if (static_cast<rlim_t>(file.st_size) + content.size() + reserved_bytes > limit.rlim_cur)
      return false;
  }
  flush_if_shared(stream);
  return os_detail::write_all(stream, content);
}

// One write, so that ranks do not interleave.
inline void write_to_stderr(const std::string& content) {
  const ThreadStateGuard guard;
  const Registry* registry = pintick_detail_registry();
  append_if_space(registry ? registry->at_start.original(STDERR_FILENO) : STDERR_FILENO, content);
}

PINTICK_INLINE void log_error(const std::string& message) {
  write_to_stderr("pintick: " + message + '\n');
}

PINTICK_INLINE std::string insert_suffix(std::string path, const std::string& suffix) {
  const std::size_t dot = path.find_last_of("./");
  const bool has_extension =
      dot != std::string::npos && dot > 0 && path[dot] == '.' && path[dot - 1] != '/';
  return path.insert(has_extension ? dot : path.size(), suffix);
}

PINTICK_INLINE std::string make_process_suffix(const Registry& registry) {
  return '.' + os_detail::host_name() + '.' + std::to_string(registry.process);
}

// A blocking open would hang the application if a named pipe never got its reader.
inline int open_stream_with_reader(const std::string& path) {
  constexpr int timeout_ms = 2000;  // For a reader that was started beside a short program.
  constexpr int poll_interval_ms = 10;
  for (int waited_ms = 0;; waited_ms += poll_interval_ms) {
    const int stream = os_detail::open_stream(path, O_NONBLOCK);
    if (stream >= 0 || errno != ENXIO || waited_ms >= timeout_ms) return stream;
    ::poll(nullptr, 0, poll_interval_ms);
  }
}

inline bool append_to_path(const std::string& path, const std::string& content) {
  const int stream = open_stream_with_reader(path);
  if (stream < 0) return false;
  const bool written = append_if_space(stream, content);
  return ::close(stream) == 0 && written;
}

PINTICK_INLINE void write_output(const ProcessStart& at_start, const std::string& path,
                                 std::string suffix, const std::string& content) {
  const std::string directory = at_start.directory;
  const std::string absolute_path =
      path[0] == '/' || directory.empty() ? path : directory + '/' + path;
  os_detail::WriteTarget target = os_detail::find_report_target(absolute_path);
  if (target.is_stream) suffix.clear();
  if (!suffix.empty()) target = os_detail::find_report_target(insert_suffix(absolute_path, suffix));
  const bool written = target.descriptor >= 0
                           ? append_if_space(at_start.original(target.descriptor), content)
                       : target.is_stream ? append_to_path(target.path, content)
                                          : replace_if_space(target.path, content);
  const int cause = errno;
  if (!written) throw os_detail::write_error(insert_suffix(path, suffix), cause);
}

PINTICK_INLINE void write_region_report(const Registry& registry, const Report& report,
                                        const std::string& suffix) {
  const report_detail::Writers writers = report_detail::get_default_writers();
  const std::string format = text::lower(get_environment_value("PINTICK_FORMAT"));
  const std::string extension = format == "json" || format == "csv" ? '.' + format : "";
  const std::string path = get_environment_value("PINTICK_OUTPUT");
  try {
    if (!path.empty())
      return write_output(
          registry.at_start, path, suffix,
          report_detail::format_for_path(report, format.empty() ? path : extension, writers));
  } catch (const Error& error) {
    log_error(error.what() + std::string(". The report follows here instead."));
  }
  write_to_stderr(report_detail::format_for_path(report, extension, writers));
}

PINTICK_INLINE Findings write_trace(const Registry& registry,
                                    const std::vector<report_detail::RankTrace>& ranks,
                                    const std::string& suffix) {
  try {
    write_output(registry.at_start, get_environment_value("PINTICK_TRACE"), suffix,
                 report_detail::to_trace_json(ranks));
  } catch (const Error& error) {
    log_error(error.what());
  }
  return diagnose_dropped_events(ranks);
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
