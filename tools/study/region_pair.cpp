#include "study/region_pair.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"

namespace pintick::tools::compare {
namespace {

// This many take 320 MB.
constexpr std::size_t max_region_times = 10'000'000;

class RegionPairs {
 public:
  RegionPairs(const LaunchSet& a, const LaunchSet& b)
      : launches_{a.launches.size(), b.launches.size()} {
    for (const auto& [set, side] : {std::pair{&b, &RegionPair::b}, {&a, &RegionPair::a}}) {
      // The middle launch comes first, and so gives the order and each Side::region.
      const std::size_t count = set->launches.size();
      for (std::size_t i = 0; i < count; ++i)
        add(*set->launches[((count - 1) / 2 + i) % count], side, i);
    }
    for (RegionPair& pair : pairs) {
      for (Side* side : {&pair.a, &pair.b}) {
        side->seconds = compute_typical_seconds(side->each);
        side->own = compute_typical_seconds(side->each_own);
      }
    }
    std::stable_sort(pairs.begin(), pairs.end(),
                     [](const RegionPair& x, const RegionPair& y) { return x.row < y.row; });
  }

  std::vector<RegionPair> pairs;

 private:
  Side& set(Row row, const std::vector<std::string>& path, Side RegionPair::* member,
            std::size_t launch, double seconds) {
    const auto [entry, added] = index_.try_emplace({row, path}, pairs.size());
    if (added) {
      if (pairs.size() * std::max(launches_[0], launches_[1]) > max_region_times) {
        throw Error(
            tools::format("the launches times their different regions are past the limit of {}; "
                          "give fewer, all of one program",
                          max_region_times));
      }
      RegionPair& pair = pairs.emplace_back(RegionPair{text::join(path, "/"), row});
      pair.a.each = pair.a.each_own = std::vector<double>(launches_[0]);
      pair.b.each = pair.b.each_own = std::vector<double>(launches_[1]);
    }
    Side& side = pairs[entry->second].*member;
    side.present = true;
    side.each[launch] = seconds > 0 && std::isfinite(seconds) ? seconds : 0;
    side.each_own[launch] = row == Row::overlapping ? 0 : side.each[launch];
    return side;
  }

  void add(const Report& report, Side RegionPair::* member, std::size_t launch) {
    std::map<std::vector<std::string>, const Region*> by_path;
    for (const Region& region : report.regions) {
      Side& side = set(Row::region, region.path, member, launch, region.seconds.mean);
      if (!side.region) side.region = &region;
      by_path[region.path] = &region;
    }
    if (report.profile && report.profile->run.seconds.mean > 0) {
      set(Row::outside, {outside_name}, member, launch, report.profile->run.seconds.mean);
      by_path[{}] = &report.profile->run;
    }
    for (const Region& region : report.regions) {
      const auto parent = by_path.find({region.path.begin(), region.path.end() - 1});
      if (parent == by_path.end() || !(region.seconds.mean > 0)) continue;
      const bool top = parent->first.empty();
      Side& outer = pairs[index_.at(top ? Key{Row::outside, {outside_name}}
                                        : Key{Row::region, parent->first})].*
                    member;
      const double share = std::max(region.ranks, 1) / std::max<double>(parent->second->ranks, 1);
      outer.each_own[launch] = std::max(0.0, outer.each_own[launch] - region.seconds.mean * share);
      if (top) outer.each[launch] = outer.each_own[launch];
    }
    if (by_path.contains({})) separate_startup(*report.profile, member, launch);
    for (const Series& series : report.series) {
      for (const Point& point : series.points) {
        if (series.x == "region")
          set(Row::overlapping, {point.label + " (within others)"}, member, launch, point.value);
      }
    }
  }

  // A region may enclose MPI_Init, so this takes no more than the regions left.
  void separate_startup(const Profile& profile, Side RegionPair::* member, std::size_t launch) {
    Side& outside = pairs[index_.at({Row::outside, {outside_name}})].*member;
    double seconds = 0;
    for (const RankProfile& rank : profile.ranks) {
      seconds +=
          (rank.metrics.startup_seconds.value_or(0) + rank.metrics.shutdown_seconds.value_or(0)) /
          static_cast<double>(profile.ranks.size());
    }
    seconds = std::min(seconds, outside.each[launch]);
    if (!(seconds > 0)) return;
    outside.each_own[launch] = outside.each[launch] -= seconds;
    set(Row::startup, {"(start-up and shutdown)"}, member, launch, seconds);
  }

  using Key = std::pair<Row, std::vector<std::string>>;
  static constexpr const char* outside_name = "(outside regions and MPI)";

  std::size_t launches_[2];
  std::map<Key, std::size_t> index_;
};

}  // namespace

std::vector<RegionPair> pair_regions(const LaunchSet& a, const LaunchSet& b) {
  return RegionPairs(a, b).pairs;
}

}  // namespace pintick::tools::compare
