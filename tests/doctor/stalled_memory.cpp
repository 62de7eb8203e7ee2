// Preloaded, it makes one large buffer's set-up take 30 s, as on a host that compacts or swaps its
// memory. STALLED_BUFFER is its number, from 1. The file `stalled` appears when that begins.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

extern "C" int madvise(void* address, std::size_t size, int advice) noexcept {
  constexpr std::size_t min_bytes = std::size_t{16} << 20;
  static std::atomic<long> buffer_count{0};
  const char* stalled_buffer = std::getenv("STALLED_BUFFER");
  if (stalled_buffer && advice == MADV_HUGEPAGE && size >= min_bytes &&
      ++buffer_count == std::strtol(stalled_buffer, nullptr, 10)) {
    close(creat("stalled", 0600));
    for (int second = 0; second < 30; ++second) sleep(1);
  }
  return static_cast<int>(syscall(SYS_madvise, address, size, advice));
}
