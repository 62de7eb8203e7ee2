#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <string>

#include "pintick/base/config.hpp"

// Whether a regular file is still being written, as a job's log is.
namespace pintick::os_detail {

enum class FileWriters { none, present, unknown };

// A descriptor of some process on this host.
struct WriterStream {
  int pid = 0;  // 0 if there is none.
  int descriptor = -1;
  bool appends = false;
};

// A visible descriptor that has `file` open for writing, and by preference one without O_APPEND.
WriterStream find_writer_stream(const struct stat& file);

// A process that was started with `> job.log`, or `tee job.log`, writes at its own offset, over
// whatever others have appended. Returns a descriptor that shares that offset, moved to the end of
// the file. If the kernel refuses, returns -1 and sets errno to ETXTBSY.
int share_writer_stream(const WriterStream& writer);

// `file` is the status of the regular file at `path`.
FileWriters find_writers(const std::string& path, const struct stat& file);

// Does nothing on a file system without extended attributes.
void record_created_size(int file, std::size_t size);

bool has_created_size(const std::string& path, const struct stat& file);

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/files/file_writers.ipp"
#endif
