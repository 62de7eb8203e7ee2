#pragma once

#include "monitor/report/reading.hpp"
#include "monitor/report/user_code.hpp"
#include "profiles/rows.hpp"

// The lists of a profile that are evidence for causes.
namespace pintick::profiler {

// Page faults, locks, sleeps, start-up and solvers. `samples` are scaled to the split.
void add_charges(const Samples& samples, const UserCode& user_code, tools::ProfileLists& lists);

void add_io_calls(const Reading& reading, const UserCode& user_code, tools::ProfileLists& lists);
void add_transforms(const Reading& reading, const UserCode& user_code, tools::ProfileLists& lists);

// The line that first writes most of the new pages of a rank whose memory grows steadily, if one
// does.
std::optional<records_detail::SourceSite> find_growth_site(const Reading& reading,
                                                           const UserCode& user_code);

std::vector<records_detail::ThreadPool> list_thread_pools(const Reading& reading,
                                                          const UserCode& user_code);

}  // namespace pintick::profiler
