#pragma once

#include <cstddef>

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings of `pintick compare`, and of scaling studies.
namespace pintick::catalogue {

// A curve, a region or the whole run takes longer, by [the rule for a
// change](../report.md#has-it-changed). A note if drift of the machine could explain it. One size
// alone must change by {single_point_factor}. A region's change must be {noticeable_share} of the
// run, and {costly_share} for a warning. Advice: Look for what differs: hosts, binding, library or
// settings. After a note, repeat the launches.
struct Slower : Kind<Slower, Severity::note, Severity::warning> {
  static constexpr const char* id = "slower";
  // Among many sizes, a single outlier occurs by chance.
  static constexpr double single_point_factor = 2;
  // A smaller change is not worth reporting.
  static constexpr double noticeable_share = 0.03;
  // A smaller change does not justify a warning.
  static constexpr double costly_share = 0.1;
};

// A curve, a region or the whole run takes less time, by the same test.
// Advice: Keep the later run as the baseline.
struct Faster : Kind<Faster, Severity::note> {
  static constexpr const char* id = "faster";
};

// Nothing changed by more than single launches differ, or repeated ones scatter as widely.
// Advice: Repeat the launches.
struct CannotTell : Kind<CannotTell, Severity::note> {
  static constexpr const char* id = "cannot-tell";
};

// Nothing changed, over {min_launch_count} or more launches of each side.
// Advice: Nothing.
struct NoChange : Kind<NoChange, Severity::note> {
  static constexpr const char* id = "no-change";
  // The range of fewer launches says too little about the next one.
  static constexpr std::size_t min_launch_count = 3;
};

// Times or rates are known at several sizes. It gives the speed-up, efficiency and serial fraction,
// and `at` is the last size worth paying for. Such a size has an efficiency of
// {min_efficiency_share}, and gains {min_gain_share} for each doubling since the one before it.
// For a table of layouts on the same cores, it names the best.
// Advice: Run at that size.
struct Scaling : Kind<Scaling, Severity::note> {
  static constexpr const char* id = "scaling";
  // Below this, an answer costs more than twice what it does at the smallest size.
  static constexpr double min_efficiency_share = 0.5;
  // A good start would otherwise carry a last doubling that gains almost nothing.
  static constexpr double min_gain_share = 0.2;
};

// A region gains too little from more cores: less than the square root of their factor, such as
// under 2× from four times the cores. The shortfall must cost {costly_share} of the larger run. A
// warning if the whole run scales as badly, or the region costs {dominant_share} of it. In a
// scaling study, `at` is the first size that is not worth paying for, and it is a warning if a
// larger size is slower or falls below the efficiency that `scaling` asks for.
// Advice: Follow the advice for that region, or use fewer cores.
struct StoppedScaling : Kind<StoppedScaling, Severity::note, Severity::warning> {
  static constexpr const char* id = "stopped-scaling";
  // A region that wastes less does not hold the run back.
  static constexpr double costly_share = 0.1;
  // A region that wastes this much justifies a warning even in a run that scales.
  static constexpr double dominant_share = 0.25;
};

// Both sides are profiles, or hold one saved loop result each. It gives the speed-up and
// efficiency. Those of each region are in the table, and in the metrics of the series `time by
// region`.
// Advice: Nothing.
struct WholeRun : Kind<WholeRun, Severity::note> {
  static constexpr const char* id = "whole-run";
};

// Only the slow run used some hosts.
// Advice: Run `pintick doctor` on them.
struct NewHosts : Kind<NewHosts, Severity::note> {
  static constexpr const char* id = "new-hosts";
};

// Both runs recorded their memory and major faults. Memory per rank is a host's peak over its
// ranks, so shared pages count once. It blames swapping if the later run has {faults_factor} the
// faults, and {loading_faults} more a rank.
// Advice: If it blames swapping, use fewer ranks a node.
struct Memory : Kind<Memory, Severity::note> {
  static constexpr const char* id = "memory";
  // The faults of a healthy run vary with what the page cache holds.
  static constexpr double faults_factor = 4;
  // Loading a program from a cold disk costs some hundred faults a rank.
  static constexpr double loading_faults = 1000;
};

// Some series or launches have no counterpart, or launches of one program have other arguments.
// Advice: See them with `pintick report`.
struct NotCompared : Kind<NotCompared, Severity::note> {
  static constexpr const char* id = "not-compared";
};

}  // namespace pintick::catalogue
