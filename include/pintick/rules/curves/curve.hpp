#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/series.hpp"

// What the curve rules share.
namespace pintick::rules_detail {

struct CurvePoint {
  double x;
  double value;
  double low;
  double high;
  int series;  // Index in the report of the series that it came from.
  double hosts = 0;
};

// Positive, finite points in rising order of x, one for each x.
using Curve = std::vector<CurvePoint>;

// Limits the findings that a noisy curve adds to a report.
inline constexpr std::size_t max_findings_per_curve = 3;

// Of repeats at one x the best stays: disturbance only ever makes things slower.
Curve normalize_curve(Curve points, bool is_time);

Curve make_curve(const Series& series, int index);

// Whether `big` is `factor` times `small`, with half of that gap left between their intervals.
bool exceeds(const CurvePoint& big, const CurvePoint& small, double factor);

bool is_intra_node(const Series& series);

// The rules on shapes are about messages. The knees of a sweep over the caches are what it is run
// to show.
bool may_be_communication(const Series& series);

// "allreduce (768 ranks, run 6)": enough to find the curve among the others.
std::string format_curve_name(const Series& series);

// A sentence for findings whose weight depends on a path that is unknown or guessed.
std::string format_path_caveat(const Series& series);

std::string format_factor(double ratio);

Finding locate_finding(Finding finding, const CurvePoint& point);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/curve.ipp"
#endif
