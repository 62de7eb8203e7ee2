#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pintick/base/config.hpp"

// Needs no C++ library, so that the profiler's hooks can use it.
namespace pintick::region_detail {

// The identity of the file that a descriptor refers to.
struct OpenFile {
  bool open = false;
  dev_t device = 0;
  ino_t inode = 0;

  static OpenFile behind(int descriptor) noexcept;
  bool is_behind(int descriptor) const noexcept;
};

// A descriptor to write to, or -1. It is closed at the end of its lifetime if it was opened for
// that.
class StreamHandle {
 public:
  explicit StreamHandle(int descriptor, bool is_owner = false) noexcept
      : descriptor_(descriptor), is_owner_(is_owner) {}
  StreamHandle(const StreamHandle&) = delete;
  StreamHandle& operator=(const StreamHandle&) = delete;
  ~StreamHandle();

  operator int() const noexcept { return descriptor_; }

 private:
  int descriptor_;
  bool is_owner_;
};

// The working directory and streams that the process started with. By the time of the report the
// program may have changed directory, or closed a stream and got the same descriptor for a file of
// its own.
struct ProcessStart {
  char directory[4096] = {};
  OpenFile output{};
  OpenFile errors{};
  int errors_copy = -1;

  void record() noexcept;

  // So that the report still has somewhere to go if the program redirects standard error.
  //
  // The reader of a pipe or terminal waits for every writer, so a writable copy would make a job
  // last as long as its detached helpers. An O_PATH descriptor is no writer, and can be opened
  // again as long as the job lasts.
  void copy_errors() noexcept;
  void close_copy() noexcept;

  // What to write to in place of `descriptor`, or -1 if its first file can no longer be opened.
  StreamHandle original(int descriptor) const noexcept;

 private:
  // The command of `pintick run --profile`, or a launcher's child. The job waits for these anyway,
  // and the reader would leave if they closed the stream's only writer.
  static bool is_main_process() noexcept;
};

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/process_start.ipp"
#endif
