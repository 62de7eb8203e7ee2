#pragma once

#include <cxxabi.h>
#include <pthread.h>

#include <cerrno>
#include <cstdint>
#include <new>

#include "pintick/os/procfs/proc.hpp"
#include "pintick/region.h"
#include "pintick/region/names.hpp"
#include "pintick/region/node.hpp"
#include "pintick/region/process_report.hpp"
#include "pintick/region/process_start.hpp"
#include "pintick/region/published.hpp"
#include "pintick/region/registry.hpp"
#include "pintick/region/shared_registry.hpp"
#include "pintick/region/signals.hpp"
#include "pintick/region/teams.hpp"
#include "pintick/region/thread_state_guard.hpp"

// Defines the calls of region.h. Exactly one file of a program or library includes it.
// NOLINTBEGIN(misc-definitions-in-headers)
namespace pintick {
namespace region_detail {
namespace {

thread_local RegionThread* this_region_thread = nullptr;
Published<bool> owns_registry;
ProcessStart at_start;
bool start_recorded = false;

// Before main, unless a constructor's region comes first.
[[gnu::constructor]] void record_start() noexcept {
  // Threads may come here together later, so then it only reads.
  if (start_recorded) return;
  start_recorded = true;
  const int application_errno = errno;
  at_start.record();
  at_start.copy_errors();
  // A child that detaches itself must not hold the parent's pipe open.
  ::pthread_atfork(nullptr, nullptr, [] { at_start.close_copy(); });
  errno = application_errno;
}

void release_thread(void* data) noexcept {
  auto& thread = *static_cast<RegionThread*>(data);
  // Request one more destructor iteration, since the application's own key destructors may still
  // use regions.
  thread.exiting = !thread.exiting;
  if (thread.exiting && ::pthread_setspecific(pintick_detail_registry()->key, data) == 0) return;
  thread.tree.close_all(thread.clock.now());
  if (thread.first_thread.own()) stop_signal_writer();
  thread.serial.set(nullptr);
  thread.leads_teams.set(false);
  this_region_thread = nullptr;
  thread.taken.set(false);
}

Registry* start_runtime() {
  const ThreadStateGuard guard;
  record_start();
  auto* candidate = new Registry;
  candidate->at_start = at_start;
  candidate->has_key = ::pthread_key_create(&candidate->key, release_thread) == 0;
  Registry* registry = find_or_publish_registry(candidate);
  pintick_detail_registry_here.replace(nullptr, registry);
  if (registry == candidate) {
    owns_registry.set(true);
    prevent_unload();
    report_on_signals(*registry);
  } else {
    if (candidate->has_key) ::pthread_key_delete(candidate->key);
    delete candidate;
  }
  return registry;
}

RegionThread* acquire_thread_state(Registry& registry) noexcept {
  const bool worker = is_openmp_worker();
  Published<RegionThread*>& list = worker ? registry.workers : registry.leaders;
  RegionThread* thread = list.get();
  while (thread != nullptr && !thread->taken.replace(false, true)) thread = thread->next;
  if (thread == nullptr) {
    thread = new (std::nothrow) RegionThread(registry.clock, worker, registry.trace_events,
                                             registry.start, registry.observer);
    if (thread == nullptr) return nullptr;
    do {
      thread->next = list.get();
    } while (!list.replace(thread->next, thread));
  }
  thread->task.set(os_detail::this_task());
  thread->first_thread.set(thread->task.own() == registry.process);
  if (!worker) thread->serial.set(thread->tree.root());
  if (registry.has_key) ::pthread_setspecific(registry.key, thread);
  return thread;
}

[[gnu::noinline]] RegionThread* attach_thread() noexcept {
  // An application that times its own operator new comes back here while we allocate.
  static thread_local bool attaching = false;
  if (attaching) return nullptr;
  attaching = true;
  const int application_errno = errno;
  if (Registry* registry = pintick_detail_registry()) {
    // Another copy of the runtime may have registered this thread first.
    this_region_thread = registry->calling_thread();
    if (this_region_thread == nullptr) this_region_thread = acquire_thread_state(*registry);
  }
  errno = application_errno;
  attaching = false;
  return this_region_thread;
}

[[gnu::always_inline]] inline RegionThread* get_thread_state() noexcept {
  RegionThread* thread = this_region_thread;
  return __builtin_expect(thread != nullptr, 1) ? thread : attach_thread();
}

template <class Name>
[[gnu::always_inline]] inline RegionNode* begin_region(Name name, bool scoped) noexcept {
  RegionThread* thread = get_thread_state();
  if (thread == nullptr) return nullptr;
  if (thread->worker) {
    if (thread->tree.outermost())
      attach_to_parent_region(*thread, *pintick_detail_registry_here.get());
    return thread->tree.begin(name, scoped, thread->clock);
  }
  const int level = parallel_level();
  RegionNode* node = thread->tree.begin(name, scoped, thread->clock);
  publish_begin(*thread, level);
  return node;
}

template <class Name>
[[gnu::always_inline]] inline void end_region(Name name) noexcept {
  RegionThread* thread = get_thread_state();
  if (thread == nullptr) return;
  thread->tree.end(name, thread->clock.now());
  publish_end(*thread);
}

RegionNode* get_active_region() noexcept {
  RegionThread* thread = get_thread_state();
  if (thread == nullptr) return nullptr;
  if (thread->worker && thread->tree.outermost()) {
    attach_to_parent_region(*thread, *pintick_detail_registry_here.get());
  }
  return thread->tree.working();
}

void report_at_exit(void*) noexcept {
  Registry& registry = *pintick_detail_registry_here.get();
  // A forked child inherits its parent's timings, and must not write over its parent's report.
  if (registry.reported.get() || registry.process != getpid()) return;
  // The program's files come first. glibc's fcloseall is the flush that exit would do next:
  // unlike fflush it does not wait for a thread that is reading, and it closes no descriptor.
#ifdef __GLIBC__
  ::fcloseall();
#endif
  report_this_process(
      registry, ReportTrigger::exit,
      "For one report of all ranks, call pintick_report(comm), pintick_report_mpi or "
      "mpi::report_regions before MPI_Finalize.");
}

// A handler that is added now, and belongs to no library, runs after every destructor: those that
// may still hold regions, and those that flush the files of C++ and Fortran.
[[gnu::destructor]] void on_unload() noexcept {
  if (!owns_registry.get()) return at_start.close_copy();
  if (abi::__cxa_atexit(report_at_exit, nullptr, nullptr) != 0) report_at_exit(nullptr);
}

}  // namespace
}  // namespace region_detail
}  // namespace pintick

pintick::region_detail::Registry* pintick_detail_registry() noexcept {
  if (auto* registry = pintick_detail_registry_here.get()) return registry;
  try {
    return pintick::region_detail::start_runtime();
  } catch (...) {
    return pintick_detail_registry_here.get();
  }
}

// The parentheses keep PINTICK_NO_REGIONS away from the definitions.
void(pintick_begin)(const char* name) noexcept {
  pintick::region_detail::begin_region(pintick::region_detail::TerminatedName{name}, false);
}

void(pintick_end)(const char* name) noexcept {
  pintick::region_detail::end_region(pintick::region_detail::TerminatedName{name});
}

void(pintick_add_flops)(double flops) noexcept {
  if (auto* region = pintick::region_detail::get_active_region()) region->flops.add(flops);
}

void(pintick_add_bytes)(double bytes) noexcept {
  if (auto* region = pintick::region_detail::get_active_region()) region->bytes.add(bytes);
}

void(pintick_report)() noexcept {
  if (auto* registry = pintick_detail_registry()) {
    registry->reported.set(true);
    pintick::region_detail::report_this_process(*registry,
                                                pintick::region_detail::ReportTrigger::request);
  }
}

void* pintick_detail_enter_literal(uint64_t key, const char* name) noexcept {
  return pintick::region_detail::begin_region(pintick::region_detail::LiteralName{name, key}, true);
}

void* pintick_detail_enter(const char* name) noexcept {
  return pintick::region_detail::begin_region(pintick::region_detail::TerminatedName{name}, true);
}

void* pintick_detail_enter_counted(const char* name, uint64_t length) noexcept {
  return pintick::region_detail::begin_region(pintick::region_detail::CountedName{name, length},
                                              true);
}

void pintick_detail_leave(void* region) noexcept {
  auto* thread = pintick::region_detail::get_thread_state();
  if (thread == nullptr) return;
  thread->tree.leave(static_cast<pintick::region_detail::RegionNode*>(region), thread->clock.now());
  pintick::region_detail::publish_end(*thread);
}

void pintick_detail_begin_padded(const char* name, int64_t length) noexcept {
  pintick::region_detail::begin_region(pintick::region_detail::CountedName::trimmed(name, length),
                                       false);
}

void pintick_detail_end_padded(const char* name, int64_t length) noexcept {
  pintick::region_detail::end_region(pintick::region_detail::CountedName::trimmed(name, length));
}
// NOLINTEND(misc-definitions-in-headers)
