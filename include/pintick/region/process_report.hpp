#pragma once

#include <unistd.h>

#include <cstdio>
#include <exception>

#include "pintick/base/config.hpp"
#include "pintick/region/registry.hpp"
#include "pintick/region/thread_state_guard.hpp"

// The report of one process, made without communication.
namespace pintick::region_detail {

// Calls `report()` so that nothing it does can stop the application.
template <class MakeAndDeliver>
void run_report_guarded(const Registry& registry, MakeAndDeliver report) noexcept {
  const ThreadStateGuard guard;
  try {
    report();
  } catch (const std::exception& error) {
    // Allocates nothing, since memory may be what ran out.
    ::dprintf(registry.at_start.original(STDERR_FILENO), "pintick: no report of regions: %s\n",
              error.what());
  } catch (...) {
    // From the program's own operator new, say. It has no message to log.
  }
}

void report_this_process(const Registry& registry, ReportTrigger trigger,
                         const char* partial_reason = "") noexcept;

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/process_report.ipp"
#endif
