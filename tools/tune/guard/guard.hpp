#pragma once

#include <string>

// Keeps a trial from changing files outside its directory. Each rank has a seccomp filter and a
// supervisor of its own. Landlock or a user namespace would stop ranks from reading each other's
// memory, and so slow their large messages.
namespace pintick::tools::tune {

// Throws Error if this kernel cannot enforce the guard.
void check_guard_support();

// Returns in a new process, which is guarded together with all that it starts. The calling process
// forwards signals to it and exits with its status. Does nothing in a process that is guarded
// already. `guard_directory` is the path of a GuardDirectory. Throws Error.
void enter_guard(const std::string& guard_directory);

}  // namespace pintick::tools::tune
