#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/kernels/comm/sweep/options.hpp"
#include "pintick/mpi/communicator.hpp"

// Who takes part in a sweep. The ranks are put in an order, and each group of the sweep is a
// prefix of it. For paired kernels it alternates senders and their receivers.
namespace pintick::comm_detail {

enum class SweepOver { sizes, ranks, pairs };

// The ranks on each host, with hosts in order of their first rank.
std::vector<std::vector<int>> ranks_by_host(const std::vector<std::string>& names);

// One rank from each host in turn. Filling a host first would put the step from shared memory to
// the network in the middle of the curve.
std::vector<int> spread_over_hosts(std::vector<std::vector<int>> hosts);

// Between the first two hosts, or between the two halves of the only one.
std::vector<int> pair_up(const std::vector<std::vector<int>>& hosts);

// A communicator for each count of ranks in a sweep. Making one is collective.
class RankGroups {
 public:
  RankGroups(MPI_Comm comm, bool paired, SweepOver over, const std::vector<int>& counts,
             const mpi::SweepOptions& options);

  const std::vector<int>& sizes() const { return sizes_; }
  // Empty on ranks outside it. The root is rank 0 of every group.
  const mpi::Communicator& group(int index) const {
    return groups_[static_cast<std::size_t>(index)];
  }
  const mpi::Communicator& all() const { return groups_.back(); }

  int position() const { return own_.position; }
  int ranks_on_this_host() const { return own_.ranks_on_host; }
  // As a rank of the communicator that the groups were made from.
  int root() const { return own_.root; }

 private:
  struct Assignment {
    int position = 0;  // In the order; past its end for a rank that takes no part.
    int ranks_on_host = 0;
    int root = 0;
  };

  std::vector<Assignment> assign(const std::vector<std::vector<int>>& hosts, int ranks, bool paired,
                                 SweepOver over, const std::vector<int>& counts,
                                 const mpi::SweepOptions& options);

  Assignment own_;
  std::vector<int> sizes_;
  std::vector<mpi::Communicator> groups_;
};

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/rank_groups.ipp"
#endif
