#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "monitor/process/attachment.hpp"
#include "monitor/process/totals.hpp"
#include "monitor/report/waiting.hpp"
#include "pintick/report/trace.hpp"

// Converts a segment's tables to plain records. The process may still be writing them.
namespace pintick::profiler {

struct MpiUse {
  struct Thread {
    int task;
    double span;  // From its first call to its last.
  };

  RankCalls calls{};
  std::vector<Thread> threads{};                    // CallRecord::thread is an index here.
  std::map<CodeAddress, std::string> call_names{};  // By the instruction that makes the call.
  std::vector<Traffic> traffic{};
  double collective_bytes = 0;
  double volume = 0;
};

// `now` is the end of any call that is still open.
MpiUse read_mpi_use(Attachment& attachment, AddressSpace& space,
                    const region_detail::TickScale& now);

// Adds the products, transforms, I/O calls and parallel regions, and the tree of regions with the
// calls of `mpi`.
void add_segment_totals(Attachment& attachment, AddressSpace& space, const MpiUse& mpi,
                        const region_detail::TickScale& now, region_detail::ReportTrigger trigger,
                        int rank, Totals& totals);

// In seconds on rank 0's monotonic clock, or else on this host's.
report_detail::RankTrace read_rank_trace(Attachment& attachment,
                                         const region_detail::TickScale& now,
                                         std::size_t max_event_count);

}  // namespace pintick::profiler
