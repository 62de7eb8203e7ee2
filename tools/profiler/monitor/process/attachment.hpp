#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "monitor/process/region_image.hpp"
#include "segment.hpp"

namespace pintick::profiler {

// The monitor's view of one process's Segment, and of the regions that it refers to.
class Attachment {
 public:
  // Null unless `segment_id` is a segment of this release that process `pid` created.
  static std::unique_ptr<Attachment> attach(int segment_id, int pid);
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  ~Attachment();

  const int id;
  Segment& segment;
  const std::size_t trace_capacity;
  std::optional<RegionImage> regions;  // The latest that could be read.
  bool are_regions_unreadable = false;

  // A pointer in the segment, as the monitor can follow it. Null if it is not to a whole object
  // there.
  template <class T>
  const T* translate(const T* pointer) const {
    const Word offset = to_word(pointer) - segment.address;
    return offset <= sizeof(Segment) - sizeof(T)
               ? reinterpret_cast<const T*>(to_word(&segment) + offset)
               : nullptr;
  }

  std::span<ThreadRecord> get_threads() const {
    return {segment.threads, std::min(segment.thread_count.load(), max_thread_count)};
  }
  ThreadRecord* find_thread(int task) const;

  void read_regions(const AddressSpace& space, bool with_events);

  // Empty for 0, and if the process ended before the region was seen.
  const std::vector<std::string>& get_region_path(const AddressSpace& space, Word region);

  struct SampledRegion {
    Word region;
    bool is_certain;  // Otherwise the log has a gap, and some region inside this one may have been
                      // open.
  };
  // The region of a thread at each of `instants`, which are in ticks and in order. `drained_at` is
  // no later than any instant that a later call will have.
  std::vector<SampledRegion> find_regions(const AddressSpace& space, int task,
                                          const std::vector<std::int64_t>& instants,
                                          std::int64_t drained_at);

 private:
  Attachment(int segment_id, Segment& attached)
      : id(segment_id), segment(attached), trace_capacity(attached.trace_capacity) {}

  std::map<Word, std::vector<std::string>> region_paths_;
  std::map<const ThreadRecord*, std::deque<RegionLog::Event>> events_;
};

}  // namespace pintick::profiler
