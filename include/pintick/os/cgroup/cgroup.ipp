#pragma once

#include <sys/stat.h>
#include <string_view>

#include <algorithm>
#include <utility>

#include "pintick/base/finite.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/cgroup/cgroup.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE Cgroup::Cgroup(std::string membership, std::string mount)
    : membership_(std::move(membership)), mount_(std::move(mount)) {}

PINTICK_INLINE Cgroup::Throttling Cgroup::throttling() const {
  Throttling total;
  for (const std::string& directory : list_directories("cpu")) {
    const std::string stat = base_detail::read_file(directory + "/cpu.stat");
    total.periods += static_cast<std::uint64_t>(base_detail::parse_field(stat, "nr_throttled "));
    total.seconds += 1e-6 * base_detail::parse_field(stat, "throttled_usec ") +
                     1e-9 * base_detail::parse_field(stat, "throttled_time ");
  }
  return total;
}

PINTICK_INLINE Cgroup::Quota Cgroup::quota() const {
  Quota tightest;
  for (const std::string& directory : list_directories("cpu")) {
    const std::string limit = base_detail::read_file(directory + "/cpu.max") +
                              base_detail::read_file(directory + "/cpu.cfs_quota_us") +
                              base_detail::read_file(directory + "/cpu.cfs_period_us");
    std::string_view input = limit;
    const auto allowed = static_cast<double>(base_detail::consume_integer(input).value_or(0));
    const auto period = static_cast<double>(base_detail::consume_integer(input).value_or(0));
    struct stat status{};
    if (allowed <= 0 || period <= 0 || ::stat(directory.c_str(), &status) != 0) continue;
    if (tightest.cpus == 0 || allowed / period < tightest.cpus)
      tightest = {allowed / period, std::to_string(status.st_ino)};
  }
  return tightest;
}

PINTICK_INLINE double Cgroup::memory_left() const {
  double available = base_detail::unbounded;
  for (const std::string& directory : list_directories("memory")) {
    const double limit =
        base_detail::parse_field(base_detail::read_file(directory + "/memory.max") +
                                     base_detail::read_file(directory + "/memory.limit_in_bytes"),
                                 "");
    if (limit == 0) continue;
    const std::string stat = base_detail::read_file(directory + "/memory.stat");
    available = std::min(available, limit - base_detail::parse_field(stat, "anon ") -
                                        base_detail::parse_field(stat, "total_rss "));
  }
  return std::max(available, 0.0);
}

PINTICK_INLINE std::vector<std::string> Cgroup::list_directories(
    const std::string& controller) const {
  std::vector<std::string> directories;
  for (const std::string& line : text::split(membership_, '\n')) {
    const auto first = line.find(':');
    const auto second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = ',' + line.substr(first + 1, second - first - 1) + ',';
    const bool unified = controllers == ",,";
    if (!unified && controllers.find(',' + controller + ',') == std::string::npos) continue;
    directories.push_back(unified ? mount_ : mount_ + '/' + controller);
    for (const std::string& component : text::split(line.substr(second + 1), '/')) {
      if (!component.empty()) directories.push_back(directories.back() + '/' + component);
    }
  }
  return directories;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
