#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/series.hpp"

namespace pintick {

// The time that a thread lost to interruptions on one CPU, while it did nothing but read the clock.
struct CoreNoise {
  std::string host{};
  int cpu = 0;
  double seconds = 0;  // The duration of the observation.
  double lost_seconds = 0;
  double steady_share = 0;  // The share lost in the quieter half of that time.
  double interruptions = 0;
  double longest_seconds = 0;
  // The interruptions of about one length that cost most.
  double main_seconds = 0;
  double main_count = 0;
  // What the kernel recorded over the same time.
  double wait_seconds = 0;  // Another task had the CPU.
  double interrupts = 0;
  double device_interrupts = 0;
  std::string main_interrupt{};

  // lost_seconds / seconds.
  double lost_share() const { return lost_seconds / seconds; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("host", self.host);
    visit("cpu", self.cpu);
    visit("seconds", self.seconds);
    visit("lost_seconds", self.lost_seconds);
    visit("steady_share", self.steady_share);
    visit("interruptions", self.interruptions);
    visit("longest_seconds", self.longest_seconds);
    visit("main_seconds", self.main_seconds);
    visit("main_count", self.main_count);
    visit("wait_seconds", self.wait_seconds);
    visit("interrupts", self.interrupts);
    visit("device_interrupts", self.device_interrupts);
    visit("main_interrupt", self.main_interrupt);
  }
};

// One point a CPU, labelled with its host. The value is the time lost.
Series to_series(const std::vector<CoreNoise>& cores);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/core_noise.ipp"
#endif
