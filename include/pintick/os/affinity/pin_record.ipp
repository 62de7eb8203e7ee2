#pragma once

#include <utility>

#include "pintick/os/affinity/affinity.hpp"
#include "pintick/os/affinity/pin_record.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

// Visible, so that a pin made in one shared library is known in another.
[[gnu::visibility("default")]] inline RecordedPin* recorded_pins = nullptr;

PINTICK_INLINE CpuSet unpinned_cpus() {
  CpuSet current = thread_cpus();
  const RecordedPinsLock lock;
  for (const RecordedPin* pin = recorded_pins; pin != nullptr; pin = pin->next) {
    for (const CpuSet& place : pin->places) {
      if (place == current) return pin->saved_mask;
    }
  }
  return current;
}

PINTICK_INLINE PinRecord::PinRecord(const std::vector<CpuSet>& places)
    : pin_(new RecordedPin{nullptr, places, unpinned_cpus(), false}) {
  const RecordedPinsLock lock;
  pin_->next = std::exchange(recorded_pins, pin_);
}

PINTICK_INLINE PinRecord::~PinRecord() {
  const RecordedPinsLock lock;
  if (pin_ != nullptr) erase(pin_);
}

PINTICK_INLINE void PinRecord::keep() {
  const RecordedPinsLock lock;
  if (pin_ == nullptr) return;
  RecordedPin* duplicate = recorded_pins;
  while (duplicate != nullptr && !(duplicate->kept && duplicate->places == pin_->places))
    duplicate = duplicate->next;
  if (duplicate != nullptr) erase(duplicate);
  std::exchange(pin_, nullptr)->kept = true;
}

PINTICK_INLINE void PinRecord::erase(RecordedPin* pin) {
  RecordedPin** link = &recorded_pins;
  while (*link != pin) link = &(*link)->next;
  *link = pin->next;
  delete pin;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
