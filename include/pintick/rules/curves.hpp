#pragma once

#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/report.hpp"
#include "pintick/records/series.hpp"

namespace pintick {

// The level that rates should reach; 0 for none.
struct ExpectedRate {
  double value = 0;
  std::string unit = "B/s";
};

// Applies every curve rule to the report's series. A series' description, x, unit and tags decide
// which rules apply, and its name never does: see docs/findings/curves.md.
Findings diagnose_curves(const Report& report, const ExpectedRate& expected = {});

// The curves that diagnose_curves makes of runs that differ in their ranks or pairs: the time of
// small messages against ranks, and the plateau against pairs. A point's metric `series` is the
// index of the run that it was taken from.
std::vector<Series> count_curves(const Report& report);

// Notes that give each size sweep's small-message cost and plateau, and say where another tool's
// figures look like TCP. Unlike diagnose_curves, it also describes healthy curves.
Findings curve_levels(const Report& report);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves.ipp"
#endif
