#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/base/error.hpp"

namespace pintick::os_detail {

// Uses no stdio, whose lock a stopped thread may hold. On failure errno has the cause.
bool write_all(int descriptor, const std::string& content);

// What a path refers to, which decides how it may be written.
struct WriteTarget {
  std::string path;         // With symbolic links followed.
  int descriptor = -1;      // Set if the path stands for a stream that this process has open.
  bool is_stream = false;   // Such a stream, a pipe, a device or a log: never replaced.
  bool may_be_log = false;  // A file whose writers are unknown, and that is not as pintick left it.

  explicit WriteTarget(const std::string& requested_path);

 private:
  // Stops at an entry of /proc/PID/fd, where /dev/stdout and /dev/fd/N lead.
  void follow_links();
};

// A report is appended to a file that may be a log, unless its extension is that of a result file.
WriteTarget find_report_target(const std::string& path);

int open_stream(const std::string& path, int extra_flags = 0);

bool replace_file(const std::string& path, const std::string& content);

Error write_error(const std::string& path, int error_number);

}  // namespace pintick::os_detail

namespace pintick {

// Replaces a regular file atomically, so that a failure leaves the old one whole. Appends to a
// stream such as /dev/stdout, a pipe, a device, or a file that is known to be open for writing.
// Throws Error.
void write_file(const std::string& path, const std::string& content);

// As write_file, but also appends to a file that may be a log which another host is writing.
void write_report(const std::string& path, const std::string& content);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/files/write_file.ipp"
#endif
