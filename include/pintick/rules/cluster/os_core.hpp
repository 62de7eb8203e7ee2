#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/finding.hpp"

namespace pintick::rules_detail {

// One host's DGEMM rate in alternating passes, with all its threads and without those on one core.
struct OsCoreTrial {
  std::string host{};
  CpuSet left_out{};
  CpuSet kept{};
  std::vector<double> with{};
  std::vector<double> without{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("host", self.host);
    visit("left_out", self.left_out);
    visit("kept", self.kept);
    visit("with", self.with);
    visit("without", self.without);
  }
};

// Adds the trial to the `noisy-core` finding about that core. If there is none, raises one only
// where fewer threads were faster in every pass.
void diagnose_os_core(const std::vector<OsCoreTrial>& trials, Findings& findings);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/os_core.ipp"
#endif
