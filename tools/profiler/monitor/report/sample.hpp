#pragma once

#include <string>
#include <vector>

#include "monitor/process/totals.hpp"
#include "monitor/report/named_stack.hpp"

namespace pintick::profiler {

// The time that a rank spent with one stack.
struct Sample {
  NamedStack stack;
  double seconds;
  const std::string* region;
  bool is_region_certain;
  Activity activity;
  Phase phase;
  bool is_on_worker;
  bool is_on_helper = false;
  bool is_contended_lock = false;
  double page_fault_count = 0;

  const Function& get_leaf() const { return *stack.frames.back().function; }
  bool is_background_sleep() const {
    return activity == Activity::asleep && (is_on_helper || is_on_worker);
  }
  bool is_io() const { return activity == Activity::in_io || activity == Activity::blocked_in_io; }
};

using Samples = std::vector<Sample>;

}  // namespace pintick::profiler
