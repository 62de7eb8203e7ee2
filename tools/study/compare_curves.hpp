#pragma once

#include <string>
#include <vector>

#include "import/import.hpp"
#include "import/match_series.hpp"
#include "pintick/records/time_ratio.hpp"

// Compares the series of two results, point by point.
namespace pintick::tools::compare {

struct Change {
  const Point* before;
  const Point* after;
  double slowdown;
  Verdict verdict;

  bool is_significant() const {
    return verdict == Verdict::first_faster || verdict == Verdict::second_faster;
  }
};

std::vector<Change> list_changes(const Runs& a, const Runs& b);

double compute_median_slowdown(const std::vector<Change>& changes);

Findings diagnose_changes(const Runs& a, const Runs& b, const std::vector<Change>& changes,
                          const std::string& subject);

// Adds both sides' series and the findings to `out`, and returns the tables for a terminal.
std::string compare_curves(const Input& a, const Input& b, Report& out);

}  // namespace pintick::tools::compare
