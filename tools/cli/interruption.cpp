#include "interruption.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace pintick::cli {
namespace {

std::atomic<int> received_signal{0};
sem_t interruption_semaphore;  // Unlike C++'s, it may be posted in a signal handler.

void record_signal(int signal) {
  if (received_signal.exchange(signal) == 0) alarm(10);
  sem_post(&interruption_semaphore);
}

}  // namespace

void catch_interruptions() {
  sem_init(&interruption_semaphore, 0, 0);
  struct sigaction action{};
  action.sa_handler = record_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler == SIG_DFL) sigaction(SIGHUP, &action, nullptr);  // nohup ignores it.
}

void wait_for_interruption() {
  while (sem_wait(&interruption_semaphore) != 0 && errno == EINTR) {
  }
}

void cancel_interruption_wait() { sem_post(&interruption_semaphore); }

bool interrupted() { return received_signal != 0; }

int status_after_interruption(int status) { return interrupted() ? 128 + received_signal : status; }

}  // namespace pintick::cli
