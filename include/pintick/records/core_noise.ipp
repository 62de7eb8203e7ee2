#pragma once

#include "pintick/records/core_noise.hpp"
#include "pintick/records/description.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE Series to_series(const std::vector<CoreNoise>& cores) {
  Series series{"noise", "cpu", "s"};
  series.description.operation = Operation::local;
  series.description.tool = "pintick";
  for (const CoreNoise& core : cores) {
    const double lost = core.lost_seconds;
    series.points.push_back({static_cast<double>(core.cpu),
                             lost,
                             lost,
                             lost,
                             core.host,
                             {{"lost_share", core.lost_share()},
                              {"gaps_per_second", core.interruptions / core.seconds},
                              {"main_gap_seconds", core.main_seconds},
                              {"longest_gap_seconds", core.longest_seconds},
                              {"interrupts", core.interrupts},
                              {"from_devices", core.device_interrupts}}});
    series.points.back().samples = 1;
    series.points.back().interval = IntervalKind::none;
  }
  return series;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
