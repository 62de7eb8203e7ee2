#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "pintick/measure/loop_options.hpp"
#include "pintick/measure/stop.hpp"
#include "pintick/records/result.hpp"

// One call of a Loop without its types, so that all but the timed span is compiled once.
namespace pintick::measure_detail {

// The bodies, the clock and the Stop policies. No call of these is inside a timed span.
class LoopCalls {
 public:
  virtual ~LoopCalls() = default;

  // The seconds that `batch` calls of the point's body take, under the Clock and the Sync policy.
  virtual double sample(std::size_t point, std::uint64_t batch) = 0;
  virtual double more(std::size_t point, const Progress& progress) = 0;
  virtual const ClockInfo& clock() = 0;
};

struct LoopTask {
  enum class Kind { run, compare, sweep };

  NoSync& sync;
  Kind kind = Kind::run;
  std::size_t points = 1;
  LoopOptions options{};
  double budget = 0;
  bool runs_to_budget = false;  // So that reaching it is no finding.
  bool may_batch = true;
  bool single_process = true;
  bool idle_sync = false;  // The user's Sync policy redefines no member.
  bool optimised = true;   // The file that holds the bodies.
};

}  // namespace pintick::measure_detail
