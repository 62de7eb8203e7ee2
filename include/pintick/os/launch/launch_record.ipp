#pragma once

#include <algorithm>
#include <cstddef>
#include <ctime>
#include <string>
#include <utility>
#include <vector>

#include "pintick/base/named.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/launch/launch_record.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/region.hpp"
#include "pintick/records/thread_place.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

inline std::string format_current_date() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  char date[32] = {};
  std::strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", ::gmtime_r(&now, &parts));
  return date;
}

// "build=avx2, NCORE=4". A name without a value is a tag with an empty one.
inline Tags parse_tags(const std::string& list) {
  Tags tags;
  for (const std::string& tag : text::split(list, ',')) {
    const std::size_t equals = std::min(tag.find('='), tag.size());
    const std::string name = text::trim(tag.substr(0, equals));
    if (!name.empty()) tags.set(name, text::trim(tag.substr(std::min(equals + 1, tag.size()))));
  }
  return tags;
}

inline void count_ranks_and_threads(const Report& report, LaunchRecord& record) {
  // Otherwise the placement is a plan, and says nothing of this launch.
  if (report.processes.empty() && report.measurements.empty() && !report.profile) return;
  int max_threads = 0;
  int rank_threads = 0;
  int rank = -1;
  for (const ThreadPlace& place : report.placement) {
    rank_threads =
        (std::exchange(rank, place.rank) == place.rank ? rank_threads : 0) + (place.idle ? 0 : 1);
    max_threads = std::max(max_threads, rank_threads);
    record.ranks = std::max(record.ranks, place.rank + 1);
  }
  for (const Region& region : report.regions) max_threads = std::max(max_threads, region.threads);
  if (max_threads > 0) record.threads = max_threads;
}

PINTICK_INLINE LaunchRecord make_launch_record(const Report& report, const Tags& variables,
                                               std::vector<std::string> arguments) {
  for (std::string& argument : arguments) argument = text::shell_word(argument);
  const Launch launch_info = parse_launch(variables);
  LaunchRecord record{text::join(arguments, " "), format_current_date(), find_job_id(variables),
                      launch_info.launcher, launch_info.size};
  record.tags = parse_tags(variables.get("PINTICK_TAGS"));
  count_ranks_and_threads(report, record);
  return record;
}

}  // namespace pintick::os_detail

namespace pintick {

PINTICK_INLINE LaunchRecord launch_record(const Report& report) {
  return os_detail::make_launch_record(report, os_detail::read_environment(0),
                                       os_detail::read_arguments("/proc/self"));
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
