#pragma once

#include <algorithm>
#include <utility>

#include "pintick/kernels/comm/sweep/knees.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::comm_detail {

PINTICK_INLINE double knee_depth(const WindowTime& smaller, const WindowTime& larger,
                                 bool beyond_noise) {
  const Summary& before = smaller.time;
  const Summary& after = larger.time;
  const double windows = static_cast<double>(smaller.window) / larger.window;
  const double min_growth =
      windows * (beyond_noise ? after.low / before.high : after.median / before.median);
  const double max_growth =
      windows * (beyond_noise ? after.high / before.low : after.median / before.median);
  const double size_growth = static_cast<double>(larger.bytes) / static_cast<double>(smaller.bytes);
  return std::max(min_growth / size_growth, 1 / max_growth);
}

PINTICK_INLINE std::vector<std::size_t> find_knees(const std::vector<WindowTime>& sizes) {
  constexpr double min_depth = 1.1;  // A shallower step is not worth three more sizes.
  std::vector<std::pair<double, std::size_t>> found;
  for (std::size_t i = 0; i + 1 < sizes.size(); ++i) {
    if (sizes[i].bytes > 0 && knee_depth(sizes[i], sizes[i + 1], true) > min_depth) {
      found.emplace_back(knee_depth(sizes[i], sizes[i + 1], false), i);
    }
  }
  std::sort(found.rbegin(), found.rend());
  std::vector<std::size_t> knees;
  knees.reserve(found.size());
  for (const auto& knee : found) knees.push_back(knee.second);
  return knees;
}

}  // namespace pintick::comm_detail
PINTICK_DETAIL_END_UNTIMED
