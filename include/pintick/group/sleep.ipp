#pragma once

#include <ctime>

#include "pintick/group/sleep.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::group_detail {

PINTICK_INLINE void sleep_for(double seconds) {
  const auto nanoseconds = static_cast<long long>(seconds * 1e9);
  const timespec duration{nanoseconds / 1000000000, nanoseconds % 1000000000};
  nanosleep(&duration, nullptr);
}

}  // namespace pintick::group_detail
PINTICK_DETAIL_END_UNTIMED
