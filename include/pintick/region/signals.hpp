#pragma once

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>

#include <cerrno>
#include <csignal>
#include <string>
#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/region/output.hpp"
#include "pintick/region/process_report.hpp"
#include "pintick/region/published.hpp"
#include "pintick/region/registry.hpp"

// PINTICK_REPORT_ON=TERM,USR1 saves the timings when a job is stopped. A handler may not allocate,
// so a thread writes the report while the handler waits, and then the signal has its previous
// disposition, except that USR1 and USR2 never end the process.
namespace pintick {
namespace region_detail {
namespace {

struct SignalReporter {
  const Registry* registry = nullptr;
  sem_t requested{};
  pthread_t writer{};
  Published<int> writer_task_id;
  Published<bool> running;
  Published<unsigned> finished;
  struct sigaction previous[NSIG] = {};
} signal_reporter;  // NOLINT(misc-definitions-in-headers)

inline void* write_reports(void*) {
  ::pthread_setname_np(::pthread_self(), "pintick-signal");
  interrupts_program = true;
  signal_reporter.writer_task_id.set(os_detail::this_task());
  for (;;) {
    if (::sem_wait(&signal_reporter.requested) != 0) continue;
    if (!signal_reporter.running.get()) return nullptr;
    report_this_process(*signal_reporter.registry, ReportTrigger::interruption);
    signal_reporter.finished.add(1);
  }
}

inline bool has_signal_writer() {
  return signal_reporter.running.get() && signal_reporter.registry->process == getpid();
}

// The writer would keep a process alive whose own threads have all ended, and keep it from changing
// its namespaces. Signals then have their previous disposition without a report.
inline void stop_signal_writer() {
  if (!has_signal_writer() || !signal_reporter.running.replace(true, false)) return;
  ::sem_post(&signal_reporter.requested);
  ::pthread_join(signal_reporter.writer, nullptr);
  os_detail::wait_until_gone(signal_reporter.writer_task_id.get());
}

inline void on_signal(int number, siginfo_t* info, void* context) {
  const int application_errno = errno;
  if (has_signal_writer()) {
    const unsigned before = signal_reporter.finished.get();
    ::sem_post(&signal_reporter.requested);
    // Bounded, since the interrupted thread may hold a lock that the report needs.
    for (int waited_ms = 0; waited_ms < 10000 && signal_reporter.finished.get() == before;
         ++waited_ms) {
      ::poll(nullptr, 0, 1);
    }
  }
  struct sigaction current{};
  ::sigaction(number, nullptr, &current);
  errno = application_errno;
  const struct sigaction& previous = signal_reporter.previous[number];
  if (previous.sa_handler == SIG_DFL) {
    // A later handler of the application that passes the signal on to us has dealt with it.
    if (number == SIGUSR1 || number == SIGUSR2 || current.sa_sigaction != on_signal) return;
    ::sigaction(number, &previous, nullptr);
    ::raise(number);
  } else if (previous.sa_handler == SIG_IGN) {
    return;
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(number, info, context);
  } else {
    previous.sa_handler(number);
  }
}

inline int parse_signal_name(const std::string& input) {
  const std::string name = text::lower(text::trim(input));
  const std::pair<std::string, int> known[] = {{"term", SIGTERM}, {"int", SIGINT},
                                               {"hup", SIGHUP},   {"usr1", SIGUSR1},
                                               {"usr2", SIGUSR2}, {"xcpu", SIGXCPU}};
  for (const auto& [word, number] : known) {
    if (name == word || name == "sig" + word) return number;
  }
  log_error("PINTICK_REPORT_ON has the unknown signal " + text::quoted(input) +
            "; use TERM, INT, HUP, USR1, USR2 or XCPU");
  return 0;
}

inline void report_on_signals(const Registry& registry) {
  const std::string names = get_environment_value("PINTICK_REPORT_ON");
  if (names.empty()) return;
  signal_reporter.registry = &registry;
  ::sem_init(&signal_reporter.requested, 0, 0);

  // The writer inherits a mask that keeps every signal for the application's threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  signal_reporter.running.set(true);
  const bool started =
      ::pthread_create(&signal_reporter.writer, nullptr, write_reports, nullptr) == 0;
  signal_reporter.running.set(started);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (!started) return log_error("cannot start a thread, so PINTICK_REPORT_ON is ignored");

  for (const std::string& name : text::split(names, ',')) {
    const int number = parse_signal_name(name);
    struct sigaction action{};
    if (number == 0 || ::sigaction(number, nullptr, &action) != 0 ||
        action.sa_sigaction == on_signal)
      continue;
    signal_reporter.previous[number] = action;
    // An application's handler keeps its mask and flags.
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) action.sa_flags = SA_RESTART;
    action.sa_flags |= SA_SIGINFO;
    action.sa_sigaction = on_signal;
    ::sigaction(number, &action, nullptr);
  }
}

}  // namespace
}  // namespace region_detail
}  // namespace pintick
