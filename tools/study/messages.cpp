#include "study/messages.hpp"

#include <algorithm>

#include "pintick/base/units.hpp"
#include "pintick/catalogue/comparison.hpp"
#include "support/format.hpp"

namespace pintick::tools::compare {

std::string format_change(double slowdown) {
  const double factor = slowdown >= 1 ? slowdown : 1 / slowdown;
  return (factor >= 2 ? tools::format("{:.1f}x", factor) : text::percent(factor - 1)) +
         (slowdown >= 1 ? " slower" : " faster");
}

std::string format_min_change() {
  return text::percent(TimeRatio::thresholds(Replication::single_launches).change - 1);
}

std::string format_speedup(double speedup) {
  return speedup < 0.1 ? tools::format("{:.2g}", speedup) : tools::format("{:.2f}", speedup);
}

std::string format_scaling(double speedup, double rank_factor) {
  return tools::format("speed-up {}, efficiency {}", format_speedup(speedup),
                       text::percent(speedup / rank_factor));
}

int count_ranks(const Report& report) {
  if (report.profile && report.profile->run.ranks > 0) return report.profile->run.ranks;
  int ranks = 0;
  for (const Region& region : report.regions) ranks = std::max(ranks, region.ranks);
  for (const Result& result : report.measurements) {
    ranks = std::max(ranks, static_cast<int>(result.ranks.size()));
  }
  return ranks;
}

}  // namespace pintick::tools::compare
