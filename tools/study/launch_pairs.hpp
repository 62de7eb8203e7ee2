#pragma once

#include <string>
#include <vector>

#include "study/launch_set.hpp"
#include "study/rank_files.hpp"
#include "study/workload.hpp"

// Finds which launches of two sides are to be set against each other.
namespace pintick::tools::compare {

// One side's launches, by workload and then by layout.
struct SideLaunches {
  explicit SideLaunches(const Input& input);

  std::size_t set_count() const;

  std::vector<Report> profiles;
  Launches launches;
  std::vector<Workload> workloads;
  std::vector<std::vector<LaunchSet>> sets;  // Of each workload.
};

// Compares the sets that have a counterpart into `out`, and returns their tables. Throws an Error
// if none has.
std::string compare_launches(const SideLaunches& a, const SideLaunches& b, Report& out);

}  // namespace pintick::tools::compare
