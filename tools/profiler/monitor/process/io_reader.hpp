#pragma once

#include <utility>
#include <vector>

#include "monitor/process/attachment.hpp"
#include "monitor/process/perf_sampler.hpp"

// Reads a segment's IoLog.
namespace pintick::profiler {

// Unwinds and frees the snapshots, and adds their estimates to `totals`. Returns them as samples,
// each with its thread's id.
std::vector<std::pair<int, StackSample>> drain_io_snapshots(Attachment& attachment,
                                                            AddressSpace& space, Totals& totals);

void add_io_counts(Attachment& attachment, Totals& totals);

}  // namespace pintick::profiler
