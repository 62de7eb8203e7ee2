#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "pintick/base/random.hpp"
#include "pintick/doctor/round_robin.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE RoundRobin::RoundRobin(int hosts)
    : hosts_(hosts), order_(static_cast<std::size_t>(hosts + hosts % 2)) {
  std::iota(order_.begin(), order_.end(), 0);
  base_detail::Random().shuffle(order_);
}

PINTICK_INLINE int RoundRobin::peer(int host, int round) const {
  const auto position =
      static_cast<int>(std::find(order_.begin(), order_.end(), host) - order_.begin());
  const int last = rounds();
  const int opposite = position == last    ? round
                       : position == round ? last
                                           : (2 * round - position + last) % last;
  const int other = order_[static_cast<std::size_t>(opposite)];
  return other < hosts_ ? other : -1;
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
