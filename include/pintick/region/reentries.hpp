#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "pintick/region/node.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick::region_detail {

// The open calls of regions that were entered again from a region inside them, as when A calls B
// and B calls A. The tree stays at B, so these move the inner A's own time from B to A.
class Reentries {
 public:
  struct Call {
    RegionNode* region;  // A.
    RegionNode* host;    // B.
    std::int64_t since;  // Time before this has been transferred.
  };

  Reentries() = default;
  Reentries(const Reentries&) = delete;
  Reentries& operator=(const Reentries&) = delete;
  ~Reentries() { free(calls_); }

  bool empty() const noexcept { return size_ == 0; }

  // The region that was entered last, if that was a reentry at `host`.
  RegionNode* find_innermost_at(const RegionNode* host) const noexcept {
    return size_ > 0 && calls_[size_ - 1].host == host ? calls_[size_ - 1].region : nullptr;
  }

  // False if the call is past the limit, and its time stays with the host.
  bool enter(RegionNode* region, RegionNode* host, std::int64_t now) noexcept {
    if (size_ == capacity_ && !grow()) {
      ++unrecorded_;
      return false;
    }
    transfer_time(host, now);
    calls_[size_++] = {region, host, now};
    ++region->reentries;
    return true;
  }

  // Ends a call that was past the limit, if there is one.
  bool leave_unrecorded() noexcept {
    if (unrecorded_ == 0) return false;
    --unrecorded_;
    return true;
  }

  // Ends the innermost call, which is at `host`.
  void leave(const RegionNode* host, std::int64_t now) noexcept {
    transfer_time(host, now);
    RegionNode* region = calls_[--size_].region;
    --region->reentries;
    if (region->nesting > 0) --region->nesting;  // It is 0 if the region itself has just ended.
    unrecorded_ = 0;
    resume(host, now);
  }

  // A child of `host` ran from `start` to `end`, which is nobody's own time.
  void exclude_child_interval(const RegionNode* host, std::int64_t start,
                              std::int64_t end) noexcept {
    transfer_time(host, start);
    resume(host, end);
  }

 private:
  void transfer_time(const RegionNode* host, std::int64_t until) noexcept {
    if (find_innermost_at(host) == nullptr) return;
    const Call& call = calls_[size_ - 1];
    if (call.region == host || until < call.since) return;
    call.host->hosted.add(until - call.since);
    call.region->reentered.add(until - call.since);
  }

  void resume(const RegionNode* host, std::int64_t now) noexcept {
    if (find_innermost_at(host) != nullptr) calls_[size_ - 1].since = now;
  }

  // Not operator new, which the application may have replaced with one that has a region.
  bool grow() noexcept {
    const std::size_t capacity = capacity_ == 0 ? 16 : 2 * capacity_;
    void* memory = capacity <= rules_detail::max_reentries
                       ? realloc(calls_, capacity * sizeof(Call))
                       : nullptr;
    if (memory == nullptr) return false;
    calls_ = static_cast<Call*>(memory);
    capacity_ = capacity;
    return true;
  }

  Call* calls_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::uint64_t unrecorded_ = 0;
};

}  // namespace pintick::region_detail
