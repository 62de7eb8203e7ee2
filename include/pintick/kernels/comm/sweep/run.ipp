#pragma once

#include <sched.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>

#include "pintick/base/cpu_set.hpp"
#include "pintick/clock/clock_info.hpp"
#include "pintick/clock/monotonic_clock.hpp"
#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/sweep/checks.hpp"
#include "pintick/kernels/comm/sweep/measurements.hpp"
#include "pintick/kernels/comm/sweep/point.hpp"
#include "pintick/kernels/comm/sweep/rank_record.hpp"
#include "pintick/kernels/comm/sweep/report.hpp"
#include "pintick/kernels/comm/sweep/run.hpp"
#include "pintick/kernels/comm/sweep/sample.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/mpi/mpi_group.hpp"
#include "pintick/os/procfs/watch.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/stats/samples.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

// One rank's part in a sweep: it takes the samples that the root asks for, and keeps its own
// record.
class RankSampler {
 public:
  RankSampler(const AnyKernel& kernel, const mpi::SweepOptions& options, const RankGroups& groups,
              mpi::Buffers& buffers, int rank)
      : kernel_(kernel), options_(options), groups_(groups), buffers_(buffers), rank_(rank) {}

  // Ranks outside a group wait in the next broadcast.
  void broadcast(SampleRequest& request) const {
    MPI_Bcast(&request, sizeof request, MPI_BYTE, 0, groups_.all());
  }

  // The times are valid on the root.
  SampleTimes take(const SampleRequest& request) {
    const mpi::Communicator& group = groups_.group(request.group);
    if (group.empty()) return {};
    const bool paired = kernel_.info.paired();
    const LocalSample own = kernel_.take_sample(group, buffers_, request);
    if (request.iterations > 0 && request.bytes == options_.sizes.front()) smallest_.add(own.cost);
    keep_time(request, paired ? own.cost : own.seconds);
    cpus_.insert(std::max(sched_getcpu(), 0));
    const bool interrupted = options_.interrupted && options_.interrupted();
    return reduce(group, kernel_.info, reduction_of(kernel_.info, options_), own, rank_,
                  interrupted);
  }

  RankRecord finish() const {
    RankRecord record{groups_.position(), {rank_, mpi::host_name(), smallest_.summary()}};
    record.result.evidence = watch_.finish(record.placement);
    for (ThreadPlace& place : record.placement) {
      place.rank = rank_;
      place.host = record.result.host;
    }
    record.seen_on = CpuSet(std::vector<int>(cpus_.begin(), cpus_.end()));
    for (const stats_detail::Samples& point : times_) record.times.push_back(point.summary());
    return record;
  }

 private:
  void keep_time(const SampleRequest& request, double seconds) {
    if (request.point == SampleRequest::none || groups_.sizes().back() > max_listed_ranks) return;
    const auto point = static_cast<std::size_t>(request.point);
    if (times_.size() <= point) times_.resize(point + 1);
    if (request.first) times_[point] = {};
    times_[point].add(seconds);
  }

  const AnyKernel& kernel_;
  const mpi::SweepOptions& options_;
  const RankGroups& groups_;
  mpi::Buffers& buffers_;
  int rank_;
  os_detail::Watch watch_;
  stats_detail::Samples
      smallest_;  // The cost at the smallest size, where a disturbance shows most.
  std::vector<stats_detail::Samples> times_;
  std::set<int> cpus_;
};

// The root gets the report, and the others an empty one.
inline Report take_part(const AnyKernel& kernel, const mpi::SweepOptions& options, SweepOver over,
                        const RankGroups& groups, RankSampler sampler) {
  SweepRecord record;
  SampleRequest request;
  if (groups.position() == 0) {
    const auto take_on_all = [&](SampleRequest next) {
      sampler.broadcast(next);
      return sampler.take(next);
    };
    const int count = static_cast<int>(groups.sizes().size());
    record = SweepMeasurements(kernel.info, options, count, take_on_all, clock_detail::wall_seconds)
                 .run();
    sampler.broadcast(request);
  } else {
    for (sampler.broadcast(request); request.group != SampleRequest::none;
         sampler.broadcast(request)) {
      sampler.take(request);
    }
  }

  std::vector<RankRecord> ranks = mpi::gather(groups.all(), sampler.finish());
  if (ranks.empty()) return {};
  std::sort(ranks.begin(), ranks.end(),
            [](const RankRecord& a, const RankRecord& b) { return a.position < b.position; });
  const ClockInfo clock = clock_info(MonotonicClock{});
  return SweepReport{kernel.info, options, over, groups.sizes(), record, ranks, clock}.make();
}

PINTICK_INLINE Report run_sweep(MPI_Comm comm, const AnyKernel& kernel, mpi::SweepOptions options,
                                SweepOver over, const std::vector<int>& counts) {
  mpi::agree(comm, [&] {
    check_options(options);
    options.sizes = sizes_to_sweep(kernel, over, mpi::size(comm), options.sizes);
  });
  options.refine = options.refine && over == SweepOver::sizes;
  const RankGroups groups(comm, kernel.info.paired(), over, counts, options);
  const bool takes_part = !groups.all().empty();
  // Two steps, so that no rank takes memory while its neighbour is still counting what is free.
  mpi::Footprint footprint;
  mpi::agree(comm, [&] { footprint = checked_footprint(kernel, groups, options); });
  std::optional<mpi::Buffers> buffers;
  mpi::agree(comm, [&] {
    if (takes_part) buffers.emplace(footprint, options.rotating_bytes);
  });

  Report report;
  if (takes_part) {
    report = take_part(kernel, options, over, groups,
                       {kernel, options, groups, *buffers, mpi::rank(comm)});
  }
  if (groups.sizes().back() < mpi::size(comm)) mpi_detail::MpiGroup(comm).sleeping_barrier();
  if (groups.root() != 0) report = mpi::broadcast(comm, report, groups.root());
  report.root = mpi::rank(comm) == 0;
  return report;
}

}  // namespace pintick::comm_detail
PINTICK_DETAIL_END_UNTIMED
