#pragma once

#include <string>
#include <vector>

#include "pintick/records/call_stacks.hpp"

// Where the ranks of a running or interrupted job are.
namespace pintick::tools {

using records_detail::RankPosition;

// Merges the positions with one call and stack. The largest group comes first.
std::vector<RankPosition> group_positions(const std::vector<RankPosition>& positions);

// A sentence that sets the odd ranks against the others, if some have been in one MPI call for
// long. Otherwise empty. `groups` is as group_positions returns it.
std::string describe_stall(const std::vector<RankPosition>& groups);

}  // namespace pintick::tools
