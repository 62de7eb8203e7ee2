#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/stats/summary.hpp"

namespace pintick {

// What one part of a host achieved in one pass of a survey.
struct SlotRate {
  std::string slot;  // "socket 1", "card 0".
  double rate = 0;   // Of all its cores that were measured.
  int cores = 1;
  std::string kind{};  // Only slots of one kind, with as many cores, are compared.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("slot", self.slot);
    visit("rate", self.rate);
    visit("cores", self.cores);
    visit("kind", self.kind);
  }
};

}  // namespace pintick

namespace pintick::rules_detail {

// One slot of one host, over all passes of one kernel.
struct SlotRecord {
  std::string host;
  std::string slot;
  std::string kind;
  std::vector<double> rates;
  int cores = 1;

  double usual() const { return median(rates); }
  // Interference only slows, so a slot whose best pass is slow is slow.
  double best() const;
};

struct KernelSurvey {
  std::string kernel;
  std::string unit;
  std::vector<SlotRecord> slots;  // A host's slots are neighbours.

  // The share by which the same slot differs from pass to pass. Less than this proves nothing.
  double noise() const;
};

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/slot_record.ipp"
#endif
