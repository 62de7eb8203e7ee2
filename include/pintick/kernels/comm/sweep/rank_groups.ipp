#pragma once

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/kernels/comm/sweep/rank_groups.hpp"
#include "pintick/mpi/collective.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

PINTICK_INLINE std::vector<std::vector<int>> ranks_by_host(const std::vector<std::string>& names) {
  std::unordered_map<std::string, std::size_t> index;
  std::vector<std::vector<int>> hosts;
  for (std::size_t rank = 0; rank < names.size(); ++rank) {
    const std::size_t host = index.emplace(names[rank], hosts.size()).first->second;
    if (host == hosts.size()) hosts.emplace_back();
    hosts[host].push_back(static_cast<int>(rank));
  }
  return hosts;
}

PINTICK_INLINE std::vector<int> spread_over_hosts(std::vector<std::vector<int>> hosts) {
  std::vector<int> order;
  for (std::size_t turn = 0; !hosts.empty(); ++turn) {
    for (const auto& host : hosts) order.push_back(host[turn]);
    const auto used_up = [&](const std::vector<int>& host) { return host.size() == turn + 1; };
    hosts.erase(std::remove_if(hosts.begin(), hosts.end(), used_up), hosts.end());
  }
  return order;
}

PINTICK_INLINE std::vector<int> pair_up(const std::vector<std::vector<int>>& hosts) {
  const bool alone = hosts.size() == 1;
  const std::size_t pairs =
      alone ? hosts[0].size() / 2 : std::min(hosts[0].size(), hosts[1].size());
  std::vector<int> order;
  for (std::size_t i = 0; i < pairs; ++i) {
    order.insert(order.end(), {hosts[0][i], alone ? hosts[0][i + pairs] : hosts[1][i]});
  }
  return order;
}

inline std::vector<int> one_pair(const std::vector<std::vector<int>>& hosts, int ranks,
                                 const mpi::SweepOptions& options) {
  const auto [from, to] = options.pair.value_or(std::pair{0, hosts.size() > 1 ? hosts[1][0] : 1});
  if (from == to || std::min(from, to) < 0 || std::max(from, to) >= ranks) {
    throw Error(
        text::format("cannot pair rank %d with rank %d; name two different ranks from 0 to %d",
                     from, to, ranks - 1));
  }
  return {from, to};
}

// The counts as given, in rising order, or else 1 or 2, 4, 8... and the most there can be.
inline std::vector<int> counts_up_to(int max_count, std::vector<int> counts, SweepOver over) {
  const std::string noun = over == SweepOver::pairs ? "pair" : "rank";
  if (counts.empty()) {
    for (int n = over == SweepOver::pairs ? 1 : 2; n < max_count; n *= 2) counts.push_back(n);
    counts.push_back(max_count);
  }
  std::replace(counts.begin(), counts.end(), mpi::all_there_are, max_count);
  std::sort(counts.begin(), counts.end());
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  if (counts.front() < 1 || counts.back() > max_count) {
    const int wrong = counts.front() < 1 ? counts.front() : counts.back();
    throw Error("cannot measure " + std::to_string(wrong) + ' ' + noun +
                "s where there is room for " +
                text::count(static_cast<std::size_t>(max_count), noun) +
                "; ask for 1 up to that, or launch more ranks");
  }
  return counts;
}

PINTICK_INLINE RankGroups::RankGroups(MPI_Comm comm, bool paired, SweepOver over,
                                      const std::vector<int>& counts,
                                      const mpi::SweepOptions& options) {
  const auto hosts = ranks_by_host(mpi::gather(comm, mpi::host_name()));
  std::vector<Assignment> assignments;
  mpi::agree(comm, [&] {
    if (paired && mpi::size(comm) < 2) {
      throw Error("this kernel needs two ranks and has one; start it with 'mpirun -n 2'");
    }
  });
  // Only rank 0 knows the hosts, but a mistake that it finds is everyone's.
  std::string mistake;
  try {
    if (!hosts.empty()) assignments = assign(hosts, mpi::size(comm), paired, over, counts, options);
  } catch (const Error& error) {
    mistake = error.what();
  }
  mistake = mpi::broadcast(comm, mistake);
  if (!mistake.empty()) throw mpi::AgreedError(mistake);
  sizes_ = mpi::broadcast(comm, sizes_);
  MPI_Scatter(assignments.data(), 3, MPI_INT, &own_, 3, MPI_INT, 0, comm);

  // Senders come first, so that rank i of a group's first half sends to i + size / 2.
  const int key = paired ? position() % 2 * mpi::size(comm) + position() : mpi::rank(comm);
  for (const int size : sizes_) {
    groups_.push_back(mpi::Communicator::split(comm, position() < size ? 0 : MPI_UNDEFINED, key));
  }
}

PINTICK_INLINE std::vector<RankGroups::Assignment> RankGroups::assign(
    const std::vector<std::vector<int>>& hosts, int ranks, bool paired, SweepOver over,
    const std::vector<int>& counts, const mpi::SweepOptions& options) {
  std::vector<int> order = !paired                    ? spread_over_hosts(hosts)
                           : over == SweepOver::pairs ? pair_up(hosts)
                                                      : one_pair(hosts, ranks, options);
  const int available = static_cast<int>(order.size());
  const int per_count = paired ? 2 : 1;
  sizes_ = {available};
  if (over != SweepOver::sizes) {
    sizes_ = counts_up_to(available / per_count, counts, over);
    for (int& size : sizes_) size *= per_count;
  }
  order.resize(static_cast<std::size_t>(sizes_.back()));

  std::vector<Assignment> assignments(static_cast<std::size_t>(ranks), {ranks, 0, order.front()});
  const auto of_rank = [&](int rank) -> Assignment& {
    return assignments[static_cast<std::size_t>(rank)];
  };
  int position = 0;
  for (const int rank : order) of_rank(rank).position = position++;
  for (const auto& host : hosts) {
    const auto in_use = std::count_if(host.begin(), host.end(),
                                      [&](int rank) { return of_rank(rank).position < ranks; });
    for (const int rank : host) of_rank(rank).ranks_on_host = static_cast<int>(in_use);
  }
  return assignments;
}

}  // namespace pintick::comm_detail
PINTICK_DETAIL_END_UNTIMED
