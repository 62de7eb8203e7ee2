#include "monitor/process/thread_stack.hpp"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdlib>

#include "pintick/base/read_file.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "support/strings.hpp"

namespace pintick::profiler {

std::optional<StackId> read_sleeping_stack(int task, AddressSpace& space) {
  // It holds "running", or ends with the stack pointer and the program counter.
  const std::vector<std::string> words = tools::split_tokens(
      base_detail::read_file(os_detail::proc_directory(task) + "/syscall"), " \n");
  if (words.size() < 3) return std::nullopt;
  Registers registers;
  registers.set(stack_pointer, std::strtoull(words.end()[-2].c_str(), nullptr, 16));
  registers.set(program_counter, std::strtoull(words.back().c_str(), nullptr, 16));
  return store_stack(unwind_stack(space, registers, {}));
}

std::expected<StackId, int> read_stack_by_stopping(int task, AddressSpace& space) {
  if (::ptrace(PTRACE_SEIZE, task, 0, 0) != 0) return std::unexpected(errno);
  ::ptrace(PTRACE_INTERRUPT, task, 0, 0);
  int status = 0;
  if (::waitpid(task, &status, __WALL) < 0 || !WIFSTOPPED(status)) return std::unexpected(ESRCH);
  Word values[sizeof(user_regs_struct) / sizeof(Word)] = {};
  iovec buffer{values, sizeof values};
  ::ptrace(PTRACE_GETREGSET, task, NT_PRSTATUS, &buffer);
  const StackId stack =
      store_stack(unwind_stack(space, Registers::from_list(traced_registers, values), {}));
  // A signal that arrived meanwhile must still be delivered.
  const long pending_signal = status >> 16 == 0 ? WSTOPSIG(status) : 0;
  ::ptrace(PTRACE_DETACH, task, 0, pending_signal);
  return stack;
}

}  // namespace pintick::profiler
