#pragma once

#include <pthread.h>

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"

// The kernel keeps no history of masks. So pins are recorded, or the next plan would be made for
// the one CPU that the last plan left to the calling thread.
namespace pintick::os_detail {

// The process's pins that are in force, the latest first.
struct RecordedPin {
  RecordedPin* next;
  std::vector<CpuSet> places;
  CpuSet saved_mask;
  bool kept;
};
[[gnu::visibility("default")]] inline pthread_mutex_t recorded_pins_mutex =
    PTHREAD_MUTEX_INITIALIZER;

// Not std::mutex, whose header is slow to compile.
struct RecordedPinsLock {
  [[nodiscard]] RecordedPinsLock() { ::pthread_mutex_lock(&recorded_pins_mutex); }
  RecordedPinsLock(const RecordedPinsLock&) = delete;
  RecordedPinsLock& operator=(const RecordedPinsLock&) = delete;
  ~RecordedPinsLock() { ::pthread_mutex_unlock(&recorded_pins_mutex); }
};

// The calling thread's mask from before pintick pinned it. If something else has set the mask
// since, that mask is returned.
CpuSet unpinned_cpus();

// Records, until the end of the scope, that the calling thread is about to pin threads to `places`.
class PinRecord {
 public:
  [[nodiscard]] explicit PinRecord(const std::vector<CpuSet>& places);
  PinRecord(const PinRecord&) = delete;
  PinRecord& operator=(const PinRecord&) = delete;
  ~PinRecord();

  // Keeps the record past the end of the scope. It replaces an earlier kept record of the same
  // places, so pinning in a loop takes no more memory.
  void keep();

 private:
  static void erase(RecordedPin* pin);

  RecordedPin* pin_;
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/affinity/pin_record.ipp"
#endif
