#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <cstdint>
#include <expected>
#include <string>
#include <vector>

#include "support/descriptor.hpp"

namespace pintick::tools::tune {

struct ResolvedPath {
  Descriptor file;  // With O_PATH. If the file does not exist, this is its directory.
  bool exists = false;
  struct stat status{};  // Of `file`.
  std::string path;      // Canonical. For a pipe or socket it is the kernel's name, as "pipe:[7]".
  std::vector<std::string> links{};  // The symbolic links that led to it.
};

// A thread that is suspended in a system call. Each error is an errno.
class Caller {
 public:
  explicit Caller(pid_t thread_id)
      : thread_id_(thread_id), proc_directory_("/proc/" + std::to_string(thread_id)) {}

  pid_t get_thread_id() const { return thread_id_; }
  // Returns 0 or an errno.
  int read_memory(std::uint64_t address, void* buffer, std::size_t size) const;
  std::expected<std::string, int> read_path(std::uint64_t address) const;
  std::string get_executable() const;

  // In both, `directory` is one of the caller's descriptors or AT_FDCWD. This follows no link.
  std::string make_absolute(int directory, const std::string& path) const;
  // Looks `path` up as the kernel will for the caller. An empty one names `directory` itself.
  // `in_root` is openat2's RESOLVE_IN_ROOT.
  std::expected<ResolvedPath, int> resolve(int directory, std::string path, bool follows_link,
                                           bool in_root = false) const;

 private:
  std::string get_directory_link(int directory) const;

  pid_t thread_id_;
  std::string proc_directory_;
};

// One of the constants in <linux/magic.h>, or 0.
unsigned long get_file_system_type(const Descriptor& file);

}  // namespace pintick::tools::tune
