#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "output.hpp"

namespace pintick::cli {

// The results so far of a command that has called catch_interruptions(). If this object still
// exists half a second after an interruption, it delivers them and ends the process. So a call that
// cannot be cut short, or a rank that hangs, loses nothing. Destroy it before delivering the
// report.
class Checkpoint {
 public:
  // `output` must outlive it.
  explicit Checkpoint(const OutputOptions& output) : output_(output) {}
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint();

  // On the first rank, has `change` edit the saved report, which starts empty.
  void update(const std::function<void(Report&)>& change);

 private:
  void deliver_after_interruption();

  const OutputOptions& output_;
  std::string destination_;
  std::mutex mutex_;
  std::condition_variable finished_;
  bool is_finished_ = false;
  Report report_;
  std::thread thread_;  // Started by the first update, so that the audit does not list it.
};

}  // namespace pintick::cli
