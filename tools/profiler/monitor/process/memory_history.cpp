#include "monitor/process/memory_history.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "monitor/clock.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/os/procfs/proc.hpp"

namespace pintick::profiler {

void MemoryHistory::record(std::span<const int> pids) {
  Point point{get_seconds(), 0, 0};
  if (!points_.empty() && point.instant - points_.back().instant < min_interval_seconds_) return;
  for (const int pid : pids) {
    enum { size, resident, shared, text, unused, data, field_count };
    const std::string content = base_detail::read_file(os_detail::proc_directory(pid) + "/statm");
    std::string_view rest = content;
    std::array<double, field_count> bytes{};
    for (double& field : bytes)
      field = static_cast<double>(base_detail::consume_integer(rest).value_or(0) * ::getpagesize());
    point.resident_bytes += bytes[resident];
    point.mapped_bytes += bytes[data] + bytes[shared];
    if (pid != pids.front() || bytes[size] == 0) continue;
    address_space_left_.reset();
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
      rlimit limit{};
      if (::prlimit(pid, resource, nullptr, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        continue;
      const double left =
          static_cast<double>(limit.rlim_cur) - bytes[resource == RLIMIT_AS ? size : data];
      address_space_left_ =
          std::clamp(address_space_left_.value_or(left), 0.0, std::max(0.0, left));
    }
  }
  if (point.resident_bytes > 0) add(point);
}

void MemoryHistory::add(const Point& point) {
  constexpr std::size_t max_point_count = 256;
  points_.push_back(point);
  if (points_.size() < max_point_count) return;
  min_interval_seconds_ = 2 * (point.instant - points_.front().instant) / max_point_count;
  std::vector<Point> kept;
  for (const Point& candidate : points_) {
    if (kept.empty() || candidate.instant - kept.back().instant >= min_interval_seconds_)
      kept.push_back(candidate);
  }
  points_ = std::move(kept);
}

std::vector<double> MemoryHistory::list_resident_bytes(double start, double end) const {
  constexpr std::size_t count = 20;
  std::vector<double> bytes;
  for (std::size_t i = 1; i <= count && points_.size() >= count; ++i) {
    const auto next = std::ranges::upper_bound(
        points_, start + (end - start) * static_cast<double>(i) / count, {}, &Point::instant);
    bytes.push_back(next[next != points_.begin() ? -1 : 0].resident_bytes);
  }
  return bytes;
}

std::optional<double> MemoryHistory::find_steady_growth(double start, double end) const {
  constexpr std::size_t part_count = 5;
  // A part may grow this much slower than the whole.
  constexpr double max_rate_factor = 3;
  // The run may end by freeing everything.
  const double part_seconds = 0.95 * (end - start) / part_count;
  // The lowest reading of a part leaves out its temporary arrays.
  std::array<const Point*, part_count> lowest{};
  for (const Point& point : points_) {
    const double part = (point.instant - start) / part_seconds;
    if (!(part >= 0 && part < part_count)) continue;
    const Point*& known = lowest[static_cast<std::size_t>(part)];
    if (known == nullptr || point.resident_bytes < known->resident_bytes) known = &point;
  }
  // The first part holds the program's setup.
  const std::span parts = std::span(lowest).subspan(1);
  if (std::ranges::contains(parts, nullptr)) return std::nullopt;
  const double growth = parts.back()->resident_bytes - parts.front()->resident_bytes;
  if (growth <= 0 || parts.back()->mapped_bytes - parts.front()->mapped_bytes < growth / 2)
    return std::nullopt;
  const double mean_step = growth / static_cast<double>(parts.size() - 1);
  for (std::size_t i = 1; i < parts.size(); ++i) {
    if (parts[i]->resident_bytes - parts[i - 1]->resident_bytes < mean_step / max_rate_factor)
      return std::nullopt;
  }
  return growth / (parts.back()->instant - parts.front()->instant);
}

}  // namespace pintick::profiler
