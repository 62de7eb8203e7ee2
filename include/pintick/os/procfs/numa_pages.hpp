#pragma once

#include "pintick/base/config.hpp"
#include "pintick/records/process.hpp"

// Where the pages of a process are.
namespace pintick::os_detail {

// The kernel walks every page table for this, which is not worth it on a host with one node.
void count_process_pages(int pid, Process& process);

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/numa_pages.ipp"
#endif
