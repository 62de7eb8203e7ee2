#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include "pintick/records/open_record.hpp"

namespace pintick::records_detail {

struct PointValues {
  // Communication sweeps.
  std::optional<double> messages_per_second{};
  std::optional<double> overlap_share{};
  std::optional<double> overall_seconds{};
  std::optional<double> compute_seconds{};
  std::optional<double> fastest_rank_seconds{};
  std::optional<double> slowest_rank_seconds{};
  std::optional<double> iterations{};
  std::optional<double> hosts{};

  // Other tools' tables.
  std::optional<double> min_seconds{};
  std::optional<double> mean_seconds{};
  std::optional<double> max_seconds{};
  std::optional<double> in_place_seconds{};

  // Node kernels and surveys.
  std::optional<double> fma_peak_flop_per_second{};
  std::optional<double> spread_share{};  // The range of the passes over their median.
  std::optional<double> cores{};
  std::optional<double> lost_share{};  // The time lost to interruptions over the time observed.

  // Studies and tuning.
  std::optional<double> series{};  // The index of the series that the point was taken from.
  std::optional<double> before_seconds{};
  std::optional<double> speedup{};
  std::optional<double> efficiency_share{};
  std::optional<double> serial_share{};
  std::optional<double> core_hours{};
  std::optional<double> tied{};  // 1 if the candidate is not slower than the leader.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("messages_per_second", self.messages_per_second);
    visit("overlap_share", self.overlap_share);
    visit("overall_seconds", self.overall_seconds);
    visit("compute_seconds", self.compute_seconds);
    visit("fastest_rank_seconds", self.fastest_rank_seconds);
    visit("slowest_rank_seconds", self.slowest_rank_seconds);
    visit("iterations", self.iterations);
    visit("hosts", self.hosts);
    visit("min_seconds", self.min_seconds);
    visit("mean_seconds", self.mean_seconds);
    visit("max_seconds", self.max_seconds);
    visit("in_place_seconds", self.in_place_seconds);
    visit("fma_peak_flop_per_second", self.fma_peak_flop_per_second);
    visit("spread_share", self.spread_share);
    visit("cores", self.cores);
    visit("lost_share", self.lost_share);
    visit("series", self.series);
    visit("before_seconds", self.before_seconds);
    visit("speedup", self.speedup);
    visit("efficiency_share", self.efficiency_share);
    visit("serial_share", self.serial_share);
    visit("core_hours", self.core_hours);
    visit("tied", self.tied);
  }
};

// Holds PointValues on the heap, once one is set: a result can have millions of points without any.
// Read a value as `point.metrics->hosts`, and set it as `point.metrics.edit().hosts`.
class LazyPointValues {
 public:
  const PointValues& values() const {
    static constexpr PointValues empty{};
    return storage_.empty() ? empty : storage_.front();
  }
  const PointValues* operator->() const { return &values(); }
  PointValues& edit() {
    if (storage_.empty()) storage_.emplace_back();
    return storage_.front();
  }

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    if constexpr (std::is_const_v<Self>) {
      PointValues::fields(self.values(), visit);
    } else {
      PointValues::fields(self.edit(), visit);
    }
  }

 private:
  std::vector<PointValues> storage_;  // At most one element.
};

using PointMetrics = OpenRecord<LazyPointValues, double>;

}  // namespace pintick::records_detail
