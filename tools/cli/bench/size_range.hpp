#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/measure/sweep.hpp"

namespace pintick::cli {

// The doublings of -m, in OSU's forms: MAX, MIN:MAX, MIN: and :MAX. An end that is left out takes
// its default, and gives way to the other. A size of 0 comes last.
inline std::vector<std::size_t> parse_size_range(const std::string& range, std::size_t default_min,
                                                 std::size_t default_max) {
  std::vector<std::string> ends = text::split(range, ':');
  if (ends.size() == 1) ends.insert(ends.begin(), "");
  if (ends.size() > 2 || (ends[0].empty() && ends[1].empty())) {
    throw Error("cannot read -m " + text::quoted(range) + "; write it like 1M or 8:4M");
  }
  std::size_t min_bytes = ends[0].empty() ? default_min : text::parse_bytes(ends[0]);
  const std::size_t max_bytes =
      ends[1].empty() ? std::max(min_bytes, default_max) : text::parse_bytes(ends[1]);
  if (ends[0].empty()) min_bytes = std::min(min_bytes, max_bytes);
  if (min_bytes > max_bytes)
    throw Error("-m " + text::quoted(range) + " runs backwards; write MIN:MAX");
  std::vector<std::size_t> sizes;
  if (max_bytes > 0) sizes = doublings(std::max<std::size_t>(min_bytes, 1), max_bytes);
  if (min_bytes == 0) sizes.push_back(0);
  return sizes;
}

}  // namespace pintick::cli
