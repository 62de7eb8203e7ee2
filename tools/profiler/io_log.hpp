#pragma once

#include <ucontext.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "bounded_table.hpp"
#include "pintick/region/registry.hpp"

// The I/O calls of one process. Times are in nanoseconds of the monotonic clock.
namespace pintick::profiler {

using region_detail::Published;

// The agent's function around every timed call is alone in this ELF section.
#define PINTICK_IO_SECTION "pintick_io"

enum class IoOperation : std::uint8_t { open, read, write, fsync, close };
inline constexpr const char* io_operation_names[] = {"open", "read", "write", "fsync", "close"};

struct FileTimes {
  struct Operation {
    std::atomic<std::uint64_t> calls;
    std::atomic<std::uint64_t> bytes;
    std::atomic<std::int64_t> nanoseconds;
    std::atomic<std::int64_t> blocked_nanoseconds;
  };
  Operation operations[std::size(io_operation_names)];
  Published<bool> is_ready;
  char path[1024];
};

// The stack of one call, which stands for the thread's I/O time since its last snapshot. A thread
// that is in the kernel gives an ordinary user no samples, and a blocked one gives nobody any.
struct IoSnapshot {
  enum class State { free, claimed, ready };
  Published<State> state;
  int task;
  IoOperation operation;
  const FileTimes* file;
  std::int64_t instant;
  std::int64_t nanoseconds;
  std::int64_t blocked_nanoseconds;
  std::int64_t call_nanoseconds;  // These two are of this call alone.
  std::uint64_t call_bytes;
  ucontext_t context;
  std::size_t stack_bytes;
  char stack[32 << 10];

#if defined(__x86_64__)
  const Word* get_registers() const {
    return reinterpret_cast<const Word*>(context.uc_mcontext.gregs);
  }
  Word get_stack_pointer() const { return get_registers()[REG_RSP]; }
#else
  const Word* get_registers() const {
    return reinterpret_cast<const Word*>(context.uc_mcontext.regs);
  }
  Word get_stack_pointer() const { return context.uc_mcontext.sp; }
#endif
};

struct IoLog {
  BoundedTable<1, FileTimes, 4096> files;  // By a hash of the path.
  std::atomic<int> ready_count;
  IoSnapshot snapshots[64];
};

}  // namespace pintick::profiler
