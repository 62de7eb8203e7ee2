#pragma once

#include <algorithm>

#include "pintick/records/result.hpp"
#include "pintick/rules/cluster/slot_record.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE double SlotRecord::best() const { return *std::ranges::max_element(rates); }

PINTICK_INLINE double KernelSurvey::noise() const {
  std::vector<double> shares;
  for (const SlotRecord& record : slots) {
    const Summary passes = summarise(record.rates);
    shares.push_back((passes.max - passes.min) / passes.median);
  }
  return median(shares);
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
