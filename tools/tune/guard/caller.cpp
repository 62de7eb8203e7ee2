#include "tune/guard/caller.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/vfs.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

namespace pintick::tools::tune {
namespace {

constexpr int max_link_count = 40;  // As in the kernel.
constexpr int lookup_flags = O_PATH | O_CLOEXEC;

std::string read_link_at(int directory, const std::string& name) {
  char target[PATH_MAX];
  const ssize_t length = readlinkat(directory, name.c_str(), target, sizeof target);
  return {target, static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

std::string get_path(const Descriptor& file) {
  return read_link_at(AT_FDCWD, "/proc/self/fd/" + std::to_string(file.get()));
}

// `missing_name` is empty if `file` is the target itself.
std::expected<ResolvedPath, int> describe_target(Descriptor file, const std::string& missing_name,
                                                 std::vector<std::string> links) {
  ResolvedPath target{std::move(file), missing_name.empty(), {}, {}, std::move(links)};
  if (fstat(target.file.get(), &target.status) != 0) return std::unexpected(errno);
  target.path = get_path(target.file);
  if (target.path.empty()) return std::unexpected(ENAMETOOLONG);
  if (!target.exists) target.path += (target.path == "/" ? "" : "/") + missing_name;
  return target;
}

bool is_same_inode(const Descriptor& file, const std::string& path) {
  struct stat first{};
  struct stat second{};
  return fstat(file.get(), &first) == 0 && stat(path.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// Most paths have no link or ".." among their directories, which one call can then look up.
void skip_plain_directories(Descriptor& current, std::string& path) {
  const std::size_t slash = path.rfind('/', path.find_last_not_of('/'));
  const std::size_t start = path.find_first_not_of('/');
  if (slash == std::string::npos || slash < start || path.contains("..")) return;
  open_how how{lookup_flags | O_DIRECTORY, 0, RESOLVE_NO_SYMLINKS};
  Descriptor parent(syscall(SYS_openat2, current.get(), path.substr(start, slash - start).c_str(),
                            &how, sizeof how));
  if (!parent) return;
  current = std::move(parent);
  path.erase(0, slash);
}

}  // namespace

int Caller::read_memory(std::uint64_t address, void* buffer, std::size_t size) const {
  const iovec local{buffer, size};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is in another process.
  const iovec remote{reinterpret_cast<void*>(address), size};
  const ssize_t count = process_vm_readv(thread_id_, &local, 1, &remote, 1, 0);
  return count < 0 ? errno : static_cast<std::size_t>(count) == size ? 0 : EFAULT;
}

std::expected<std::string, int> Caller::read_path(std::uint64_t address) const {
  // No read crosses a page boundary, since the next page may be unmapped.
  constexpr std::size_t block_size = 1024;
  char block[block_size];
  for (std::string path; path.size() < PATH_MAX;) {
    const std::size_t size = block_size - (address + path.size()) % block_size;
    if (const int error = read_memory(address + path.size(), block, size))
      return std::unexpected(error);
    const std::size_t length = strnlen(block, size);
    path.append(block, length);
    if (length < size) return path;
  }
  return std::unexpected(ENAMETOOLONG);
}

std::string Caller::get_executable() const {
  return read_link_at(AT_FDCWD, proc_directory_ + "/exe");
}

std::string Caller::get_directory_link(int directory) const {
  return proc_directory_ + (directory == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(directory));
}

std::string Caller::make_absolute(int directory, const std::string& path) const {
  if (path.starts_with('/')) return path;
  return read_link_at(AT_FDCWD, get_directory_link(directory)) + (path.empty() ? "" : "/") + path;
}

std::expected<ResolvedPath, int> Caller::resolve(int directory, std::string path, bool follows_link,
                                                 bool in_root) const {
  const std::string root = in_root ? get_directory_link(directory) : proc_directory_ + "/root";
  Descriptor current(
      open((path.starts_with('/') ? root : get_directory_link(directory)).c_str(), lookup_flags));
  if (!current) return std::unexpected(errno == ENOENT ? EBADF : errno);
  skip_plain_directories(current, path);
  std::vector<std::string> links;
  for (int link_count = 0; path.find_first_not_of('/') != std::string::npos;) {
    path.erase(0, path.find_first_not_of('/'));
    const std::string name = path.substr(0, path.find('/'));
    path.erase(0, name.size());
    const bool is_last = path.find_first_not_of('/') == std::string::npos;
    if (name == ".." && is_same_inode(current, root)) continue;
    Descriptor next(openat(current.get(), name.c_str(), lookup_flags | O_NOFOLLOW));
    if (!next && errno == ENOENT && is_last)
      return describe_target(std::move(current), name, std::move(links));
    struct stat status{};
    if (!next || fstat(next.get(), &status) != 0) return std::unexpected(errno);
    if (S_ISLNK(status.st_mode) && (follows_link || !is_last)) {
      if (++link_count > max_link_count) return std::unexpected(ELOOP);
      if (get_file_system_type(current) != PROC_SUPER_MAGIC) {
        links.push_back(get_path(next));
        path.insert(0, read_link_at(next.get(), ""));
        if (!path.starts_with('/')) continue;
        next = Descriptor(open(root.c_str(), lookup_flags));
      } else if (name == "self" || name == "thread-self") {
        next = Descriptor(open(proc_directory_.c_str(), lookup_flags));
      } else {  // Such a link as /proc/PID/fd/1 leads to an open file, whatever its text says.
        next = Descriptor(openat(current.get(), name.c_str(), lookup_flags));
      }
      if (!next) return std::unexpected(errno);
    }
    current = std::move(next);
  }
  return describe_target(std::move(current), "", std::move(links));
}

unsigned long get_file_system_type(const Descriptor& file) {
  struct statfs status{};
  return fstatfs(file.get(), &status) == 0 ? static_cast<unsigned long>(status.f_type) : 0;
}

}  // namespace pintick::tools::tune
