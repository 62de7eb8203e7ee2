#pragma once

#include <vector>

#include "pintick/base/config.hpp"

namespace pintick::doctor_detail {

// Rounds of disjoint pairs of hosts, in which every pair occurs once. The hosts are shuffled, so
// that the first few rounds are a fair sample.
class RoundRobin {
 public:
  explicit RoundRobin(int hosts);

  int rounds() const { return static_cast<int>(order_.size()) - 1; }

  // -1 for the host that an odd count leaves over.
  int peer(int host, int round) const;

 private:
  int hosts_;
  std::vector<int> order_;
};

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/round_robin.ipp"
#endif
