#pragma once

#include <linux/seccomp.h>
#include <sys/types.h>

#include <cstdint>
#include <optional>

#include "support/descriptor.hpp"

// The seccomp filter that suspends each system call on a path until a supervisor has judged it.
namespace pintick::tools::tune {

enum class PathEffect {
  open,       // The flags decide.
  open_how,   // As `open`, with the flags in a struct open_how.
  overwrite,  // As `open` with O_WRONLY | O_CREAT | O_TRUNC.
  execute,
  probe,   // Reads only metadata, as stat does.
  modify,  // Changes the size, metadata or link count of an existing file.
  create,
  bind,  // As `create`, with the path in a struct sockaddr_un.
  remove,
  replace,  // The destination of a rename.
};

// Whether a symbolic link in the last component is followed.
enum class FollowLink { always, never, unless_nofollow_flag, if_follow_flag };

// Where a system call has a path. Each int is an argument index, or `no_argument`.
struct PathOperand {
  static constexpr int no_argument = -1;
  PathEffect effect;
  int directory;  // A descriptor. Without a path it is the file itself.
  int path;
  FollowLink follow = FollowLink::never;
  int flags = no_argument;
};

struct GuardedCall {
  long number;
  PathOperand first;
  std::optional<PathOperand> second{};
};

// Null for a call of another ABI, such as a 32-bit program's.
const GuardedCall* find_guarded_call(const seccomp_data& call);

struct FilteredChild {
  pid_t pid = 0;  // 0 in the child.
  Descriptor listener;
};

// Forks a child under the filter, which all its descendants inherit. Throws Error in the parent if
// the kernel refuses.
FilteredChild fork_filtered_child();

// Whether this process has inherited the filter.
bool is_filter_installed();

// Blocks until a call is suspended. Empty once no process is left under the filter.
std::optional<seccomp_notif> receive_call(const Descriptor& listener);
// Lets the call proceed if `error` is 0, and otherwise fails it with that errno. False if the
// kernel rejects the response.
bool answer_call(const Descriptor& listener, const seccomp_notif& call, int error);

}  // namespace pintick::tools::tune
