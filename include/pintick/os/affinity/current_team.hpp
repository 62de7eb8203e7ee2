#pragma once

#include "pintick/base/config.hpp"

// Lets the loop, which needs no OpenMP, keep the calling thread's OpenMP team pinned.
namespace pintick::os_detail {

class TeamPins {
 public:
  virtual ~TeamPins() = default;

  // Whether a pinned worker has ended since the team was last pinned. Makes no system call.
  virtual bool has_lost_worker() const = 0;
  // Starts the missing workers and pins the team again. Never throws Error.
  virtual void renew() = 0;
};

// The pins in force for the team that this thread leads, if any. Visible, so that a pin made in one
// shared library is known in another.
[[gnu::visibility("default")]] inline thread_local TeamPins* current_team = nullptr;

}  // namespace pintick::os_detail
