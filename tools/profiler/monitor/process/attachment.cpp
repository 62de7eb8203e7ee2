#include "monitor/process/attachment.hpp"

#include <sys/shm.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "monitor/clock.hpp"

namespace pintick::profiler {

using region_detail::TreeCopier;

std::unique_ptr<Attachment> Attachment::attach(int segment_id, int pid) {
  shmid_ds status{};
  if (::shmctl(segment_id, IPC_STAT, &status) != 0 || status.shm_cpid != pid ||
      status.shm_segsz < sizeof(Segment))
    return nullptr;
  void* memory = ::shmat(segment_id, nullptr, 0);
  if (to_word(memory) == ~Word{0}) return nullptr;
  std::unique_ptr<Attachment> attachment(
      new Attachment(segment_id, *static_cast<Segment*>(memory)));
  if (std::strncmp(attachment->segment.release, PINTICK_RELEASE, sizeof(Segment::release)) != 0 ||
      status.shm_segsz != sizeof(Segment) + attachment->trace_capacity * sizeof(TracedCall)) {
    return nullptr;
  }
  attachment->segment.clock = get_region_clock();
  attachment->segment.monitor_pid.set(::getpid());
  return attachment;
}

Attachment::~Attachment() { ::shmdt(&segment); }

ThreadRecord* Attachment::find_thread(int task) const {
  const auto threads = get_threads();
  const auto found = std::ranges::find_if(
      threads, [&](const ThreadRecord& thread) { return thread.task.get() == task; });
  return found != threads.end() ? &*found : nullptr;
}

void Attachment::read_regions(const AddressSpace& space, bool with_events) {
  const region_detail::Registry* registry = segment.registry.get();
  if (registry == nullptr) return;
  std::optional<RegionImage> image = TreeCopier::read_image(space, registry, with_events);
  are_regions_unreadable = !image && errno != ESRCH;
  if (!image) return;
  regions = std::move(image);
  // The MPI calls' regions must still have names after the process has ended.
  segment.calls.calls.for_each(
      [&](const auto&, const CallTimes& times) { get_region_path(space, times.region); });
  for (const ThreadRecord& thread : get_threads())
    get_region_path(space, thread.calls.open_region.get());
}

const std::vector<std::string>& Attachment::get_region_path(const AddressSpace& space,
                                                            Word region) {
  std::vector<std::string>& path = region_paths_[region];
  if (path.empty() && region != 0) path = read_region_path(space, region);
  return path;
}

std::vector<Attachment::SampledRegion> Attachment::find_regions(
    const AddressSpace& space, int task, const std::vector<std::int64_t>& instants,
    std::int64_t drained_at) {
  std::vector<SampledRegion> found(instants.size(), {0, true});
  if (segment.registry.get() == nullptr) return found;
  // In this order, a region that ends meanwhile is in the log.
  OpenRegionChain open;
  if (!instants.empty()) open = TreeCopier::read_open_regions(space, segment.registry.get(), task);
  const ThreadRecord* thread = find_thread(task);
  std::deque<RegionLog::Event>& events = events_[thread];
  if (thread != nullptr && thread->is_openmp_worker.get())
    open.links.push_back({thread->team_region.get(), 0});
  if (RegionLog* log = thread != nullptr ? segment.find_region_log(*thread) : nullptr) {
    const std::uint64_t end = log->written_count.get();
    for (std::uint64_t i = std::max(log->read_count.get(), end - std::min(end, log->capacity));
         i < end; ++i)
      events.push_back(log->events[i % log->capacity]);
    log->read_count.set(end);
  }
  for (std::size_t i = 0; i < instants.size(); ++i) {
    // Of the regions around an instant, the innermost ends first.
    auto event = std::ranges::lower_bound(events, instants[i], {}, &RegionLog::Event::end);
    found[i].is_certain = event == events.begin() || event[-1].region != 0;
    for (; event != events.end() && (event->region == 0 || event->start > instants[i]); ++event)
      found[i].is_certain = found[i].is_certain && event->region != 0;
    const auto link = std::ranges::find_if(
        open.links, [&](const OpenRegionChain::Link& one) { return one.start <= instants[i]; });
    found[i].region = event != events.end()      ? event->region
                      : link != open.links.end() ? link->region
                                                 : 0;
  }
  // The last one stays, since it may mark a gap.
  while (events.size() > 1 && events[1].end < drained_at) events.pop_front();
  return found;
}

}  // namespace pintick::profiler
