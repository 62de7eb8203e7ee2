#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/kmp_setting.hpp"
#include "pintick/records/layout.hpp"

namespace pintick {

// A policy that places threads as Intel's OpenMP runtime does for KMP_AFFINITY=setting.
class Kmp {
 public:
  // Throws Error for a string that it cannot read.
  explicit Kmp(const std::string& setting);

  // Throws Error if a proclist names none of `cpus`.
  std::vector<CpuSet> place(const std::vector<Cpu>& cpus, int threads) const;

  // The CPUs of the proclist, if there is one. Those that a rank may not use are skipped.
  CpuSet named_cpus() const;

 private:
  placement_detail::KmpSetting setting_;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/kmp.ipp"
#endif
