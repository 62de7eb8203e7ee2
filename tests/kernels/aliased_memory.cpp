// Preloaded, it simulates faulty memory: all mappings of the size that `bench dgemm --size 100`
// asks for are the same pages, so the product overwrites its own operands.

#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>

namespace {

bool is_matrix(std::size_t bytes) {
  constexpr std::size_t matrix = sizeof(double) * 100 * 100;
  return bytes >= matrix && bytes < matrix + 64;
}

}  // namespace

extern "C" long mmap(void* address, std::size_t bytes, int access, int flags, int file,
                     off_t offset) {
  static long shared = 0;
  if (is_matrix(bytes) && shared != 0) return shared;
  const long mapping =
      syscall(SYS_mmap, address, bytes, long{access}, long{flags}, long{file}, offset);
  if (is_matrix(bytes)) shared = mapping;
  return mapping;
}
