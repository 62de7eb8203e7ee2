#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/result.hpp"

// Where a sweep over sizes is worth refining.
namespace pintick::comm_detail {

// The time of a window of messages of one size.
struct WindowTime {
  std::size_t bytes;
  int window;
  Summary time;
};

// How far the step from the smaller size to the larger is from any healthy curve, on which neither
// the rate nor the time falls. Above 1 one of them does, by that factor.
double knee_depth(const WindowTime& smaller, const WindowTime& larger, bool beyond_noise);

// Indices of the sizes that a knee follows, the deepest first. `sizes` is in rising order.
std::vector<std::size_t> find_knees(const std::vector<WindowTime>& sizes);

}  // namespace pintick::comm_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/sweep/knees.ipp"
#endif
