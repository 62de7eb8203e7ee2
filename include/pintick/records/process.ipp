#pragma once

#include "pintick/records/process.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE const Gpu* Process::gpu() const {
  for (const Gpu& each : gpus) {
    if (each.in_use && !each.id().empty()) return &each;
  }
  return gpus.size() == 1 && !gpus.front().id().empty() ? &gpus.front() : nullptr;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
