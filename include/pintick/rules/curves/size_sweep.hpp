#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/series.hpp"
#include "pintick/rules/curves/curve.hpp"

// One run over message sizes, which a table may give twice: as times and as rates.
namespace pintick::rules_detail {

struct SizeSweep {
  const Series* timed = nullptr;
  const Series* rated = nullptr;
  Curve times{};  // Without `timed`, each size over its rate.
  Curve rates{};  // Empty without `rated`.

  const Series& series() const { return timed ? *timed : *rated; }
};

// A finding, and the sizes that it accounts for.
struct Drop {
  Finding finding;
  double first;
  double last;
  double factor;  // How much slower than they should be.
};
using Drops = std::vector<Drop>;

// Times as rates, or rates as times.
Curve invert_time_and_rate(Curve curve);

std::vector<SizeSweep> find_size_sweeps(const std::vector<Series>& all,
                                        const std::vector<Curve>& curves);

// Neighbouring sizes that each take longer than a larger one, as indices.
struct Spike {
  std::size_t first;
  std::size_t last;
  std::size_t worst;
  CurvePoint reference;  // The larger size that the worst is compared with.
  double factor;
};

std::vector<Spike> find_spikes(const Curve& times, double factor);

// Whether the curve would be smooth without the size at `i`, which was measured only once. A point
// with an interval has been slow in many samples.
bool is_single_outlier(const Curve& times, std::size_t i);

// Lowers the severity to a note, and gives the outlier as the cause.
void downgrade_single_outlier(Finding& finding);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/size_sweep.ipp"
#endif
