#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/region/concurrency.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::region_detail {

PINTICK_INLINE bool is_wait_region_name(const std::string& region_name) {
  const std::string name = text::lower(region_name);
  for (const char* word : {"wait", "barrier", "sync", "mpi", "allreduce", "alltoall", "bcast"}) {
    if (name.find(word) != std::string::npos) return true;
  }
  return false;
}

PINTICK_INLINE Timelines::Timelines(const std::vector<TallyEntry>& entries,
                                    std::vector<Entries> threads)
    : entries_(entries),
      threads_(std::move(threads)),
      instants_(entries.size()),
      covered_(entries.size()) {
  for (std::size_t i = 0; i < entries.size(); ++i)
    covered_[i].waits = is_wait_region_name(entries[i].name);
  const std::size_t instants = threads_.empty() ? 0 : threads_.front().size();
  for (std::uint32_t instant = 0; instant < instants; ++instant) {
    for (const Entries& thread : threads_) mark(thread[instant], instant);
  }
}

PINTICK_INLINE Overlap Timelines::overlap(std::size_t region,
                                          const std::vector<std::size_t>& team) const {
  constexpr std::size_t max_instant_count = 512;  // For a share to within a few percent.
  const std::vector<std::uint32_t>& instants = instants_[region];
  const std::size_t used = std::min(instants.size(), max_instant_count);
  Overlap overlap_counts;
  for (std::size_t i = 0; i < used; ++i) {
    const std::uint32_t instant = instants[i * instants.size() / used];
    double inside = 0;
    double elsewhere = 0;
    for (const std::size_t thread : team) {
      const std::size_t entry_index = threads_[thread][instant];
      if (encloses(region, entry_index)) {
        inside += 1;
      } else if (!encloses(entry_index, region) && !covered_[entry_index].waits) {
        elsewhere += 1;  // In an enclosing region, it may be waiting for its turn.
      }
    }
    if (inside == 0) continue;
    overlap_counts.instants += 1;
    overlap_counts.samples += inside;
    overlap_counts.concurrent += inside > 1 ? inside : 0;
    overlap_counts.elapsed += inside / (inside + elsewhere);
  }
  return overlap_counts;
}

PINTICK_INLINE double Timelines::get_children_seconds(std::size_t region, double sum,
                                                      double run_seconds) const {
  if (threads_.empty() || threads_.front().empty()) return sum;
  const double spacing = run_seconds / static_cast<double>(threads_.front().size());
  const double instants = covered_[region].instants;
  // Three standard deviations of a count, and a few instants for where there are hardly any.
  const double noise = 3 * std::sqrt(instants) + 10;
  return sum > (instants + noise) * spacing ? instants * spacing : sum;
}

PINTICK_INLINE void Timelines::mark(std::size_t entry, std::uint32_t instant) {
  for (; entry != 0; entry = entries_[entry].parent) {
    if (!instants_[entry].empty() && instants_[entry].back() == instant) return;
    instants_[entry].push_back(instant);
    Covered& parent = covered_[entries_[entry].parent];
    if (std::exchange(parent.latest, instant) != instant) parent.instants += 1;
  }
}

PINTICK_INLINE bool Timelines::encloses(std::size_t outer, std::size_t inner) const {
  while (inner > outer) inner = entries_[inner].parent;
  return inner == outer;
}

PINTICK_INLINE Elapsed estimate_elapsed_time(double slowest, double sum, double window,
                                             const Overlap& overlap_counts) {
  // Threads of a healthy team start and end a little apart.
  constexpr double tolerance = 1.25;
  // Fewer instants than this say nothing about the calls between them.
  constexpr double min_instant_count = 4;
  // Independent threads would overlap at least this often. Under a tenth of it means serialisation.
  constexpr double min_expected_overlaps = 10;

  const bool sampled = overlap_counts.instants >= min_instant_count;
  const double estimate = sampled ? sum * overlap_counts.elapsed / overlap_counts.samples : sum;
  // Threads that spend most of their time in untimed work seldom overlap either.
  const double expected =
      sampled && sum > 0 ? overlap_counts.samples * (sum - slowest) / std::max(window, sum) : 0;
  const bool is_serialised =
      expected >= min_expected_overlaps && overlap_counts.concurrent < expected / 10;
  const bool is_longer = estimate > tolerance * slowest;
  // Where no other thread worked meanwhile, even a few turns on other threads are added.
  const bool is_only_work = estimate >= sum / tolerance;
  if (is_serialised && (is_longer || is_only_work)) return {sum, sum, true};
  // The others were in regions of their own, which may be work or a wait for their turn.
  if (is_serialised && sum > tolerance * slowest) return {slowest, sum};
  return {slowest, is_longer ? estimate : slowest};
}

}  // namespace pintick::region_detail
PINTICK_DETAIL_END_UNTIMED
