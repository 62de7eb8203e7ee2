#pragma once

#include "pintick/base/config.hpp"
#include "pintick/topology/plan.hpp"

namespace pintick::omp {

// Sizes the OpenMP team to the plan and pins it. The end of the scope restores the size and the
// masks. Workers that libgomp replaces after a smaller team may use all of the plan's CPUs, as the
// first thread then may, until a Loop or repair() pins them again.
class ScopedPin {
 public:
  // Throws Error inside a parallel region, for a plan of another machine, if the kernel refuses a
  // CPU, or if OpenMP starts too few threads. The masks are then as before.
  [[nodiscard("a temporary ScopedPin ends at once; give it a name")]] explicit ScopedPin(
      const Plan& plan);
  ScopedPin(const ScopedPin&) = delete;
  ScopedPin& operator=(const ScopedPin&) = delete;

  ~ScopedPin();

  // The size of the pinned team.
  int threads() const;

  // Leaves the team pinned after the end of the scope.
  void keep();

  // Pins each thread again that is not on its planned CPUs, and returns how many there were. Throws
  // Error as the constructor does.
  int repair();

 private:
  struct State;
  State* state_ = nullptr;  // Owned. Not a unique_ptr, whose header is slow to compile.
};

}  // namespace pintick::omp

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/omp/scoped_pin.ipp"
#endif
