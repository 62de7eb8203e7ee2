#include "checkpoint.hpp"

#include <chrono>
#include <cstdlib>
#include <exception>

#include "dispatch.hpp"
#include "interruption.hpp"
#include "world.hpp"

namespace pintick::cli {

Checkpoint::~Checkpoint() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    is_finished_ = true;
  }
  finished_.notify_one();
  cancel_interruption_wait();
  thread_.join();
}

void Checkpoint::update(const std::function<void(Report&)>& change) {
  if (!is_first_rank()) return;
  const std::lock_guard lock(mutex_);
  change(report_);
  if (thread_.joinable()) return;
  destination_ = output_.get_destination();
  thread_ = std::thread([this] { deliver_after_interruption(); });
}

void Checkpoint::deliver_after_interruption() {
  // Open MPI kills its ranks one second after the signal. The other half is for writing.
  constexpr std::chrono::milliseconds stop_timeout{500};
  wait_for_interruption();
  std::unique_lock lock(mutex_);
  if (finished_.wait_for(lock, stop_timeout, [this] { return is_finished_; })) return;
  // The lock stays held, so the main thread cannot deliver a second report.
  try {
    OutputOptions::stamp(report_);
    OutputOptions::send(destination_, output_.render(std::move(report_)));
  } catch (const std::exception& error) {
    log_error(error.what());
  }
  std::_Exit(status_after_interruption(0));
}

}  // namespace pintick::cli
