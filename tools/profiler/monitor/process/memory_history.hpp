#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace pintick::profiler {

// A rank's memory over time, in a bounded number of evenly spaced readings.
class MemoryHistory {
 public:
  struct Point {
    double instant;
    double resident_bytes;
    double mapped_bytes;  // Writable, whether touched or not.
  };

  // Of the processes `pids`. The first gives get_address_space_left.
  void record(std::span<const int> pids);
  void add(const Point& point);

  // At equal intervals from `start` to `end`. Empty if the run was too short.
  std::vector<double> list_resident_bytes(double start, double end) const;

  // In bytes a second, if resident and mapped memory grow in every part of that interval. An array
  // that is filled slowly maps nothing new.
  std::optional<double> find_steady_growth(double start, double end) const;

  // Empty without RLIMIT_AS and RLIMIT_DATA.
  std::optional<double> get_address_space_left() const { return address_space_left_; }

 private:
  std::vector<Point> points_;
  double min_interval_seconds_ = 0;
  std::optional<double> address_space_left_;
};

}  // namespace pintick::profiler
