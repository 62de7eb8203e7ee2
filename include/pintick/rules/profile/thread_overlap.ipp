#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/regions.hpp"
#include "pintick/records/region.hpp"
#include "pintick/rules/profile/thread_overlap.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// The longest few of `regions` as `describe` gives them, and a count of the rest.
inline std::string format_longest_regions(std::vector<const Region*> regions,
                                          std::string (*describe)(const Region&)) {
  constexpr std::size_t max_named_count = 3;
  const auto shorter = [](const Region* a, const Region* b) {
    return records_detail::get_max_elapsed_seconds(*a).max <
           records_detail::get_max_elapsed_seconds(*b).max;
  };
  std::vector<std::string> parts;
  while (!regions.empty() && parts.size() < max_named_count) {
    const auto longest = std::ranges::max_element(regions, shorter);
    parts.push_back(text::quoted(text::join((*longest)->path, "/")) + ' ' + describe(**longest));
    regions.erase(longest);
  }
  if (!regions.empty()) parts.push_back("and " + text::count(regions.size(), "more region"));
  return text::join(parts, ", ");
}

PINTICK_INLINE Findings diagnose_thread_overlap(const Report& report) {
  if (!report.profile) return {};
  const double min_seconds =
      std::max(catalogue::RegionSerialised::min_seconds,
               catalogue::RegionSerialised::min_share * report.profile->run.seconds.max);
  std::vector<const Region*> serialised;
  std::vector<const Region*> uncertain;
  for (const Region& region : report.regions) {
    if (region.serialised && region.seconds.max >= min_seconds) serialised.push_back(&region);
    if (records_detail::get_max_elapsed_seconds(region).max - region.seconds.max >= min_seconds) {
      uncertain.push_back(&region);
    }
  }
  const auto total = [](const Region& region) { return text::seconds(region.seconds.max); };
  const auto range = [](const Region& region) {
    return text::seconds(region.seconds.max) + " to " +
           text::seconds(records_detail::get_max_elapsed_seconds(region).max);
  };
  Findings findings;
  if (!serialised.empty()) {
    findings.push_back(catalogue::RegionSerialised::note(
        "Threads were inside one at a time, so their times are added up: " +
            format_longest_regions(serialised, total) + '.',
        "More threads will not shorten this work.",
        "A lock, `omp critical`, `omp single`, or tasks that follow each other."));
  }
  if (!uncertain.empty()) {
    findings.push_back(catalogue::RegionTimeUncertain::note(
        "Threads were often not inside together, so the slowest thread's time may be less than "
        "the elapsed time: " +
            format_longest_regions(uncertain, range) + '.',
        "Put regions around the threads' other work, or one around the whole parallel part.",
        "The lower figure holds if the other threads did untimed work meanwhile, and the "
        "higher "
        "if they waited."));
  }
  return findings;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
