#pragma once

#include <string>
#include <vector>

#include "pintick/records/tuning.hpp"
#include "tune/allocation.hpp"
#include "tune/app.hpp"
#include "tune/request.hpp"

namespace pintick::tools::tune {

struct Candidates {
  std::vector<Candidate> all;         // The baseline is the first.
  std::vector<std::string> excluded;  // Those that the user asked for, each with the reason.
};

// The CPUs of a node that the user's restrictions leave. Throws Error if those are invalid.
CpuSet get_usable_cpus(const Machine& node, const Restrictions& restrictions);

// Every combination of the user's lists. Where they give neither ranks nor threads, the layouts
// come from the topology. `k_points` is 0 if unknown, and the baseline does not depend on it.
// Throws Error if there are too many, or if the baseline cannot be launched.
Candidates list_candidates(const Request& request, const Allocation& allocation, bool uses_mpi,
                           const App& app, int k_points);

// Such as "64 x 2 scatter NCORE=4": ranks, threads, and what else is not the default.
std::string format_candidate(const Candidate& candidate);

}  // namespace pintick::tools::tune
