#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings in a report of regions.
namespace pintick::catalogue {

// Ranks lose {note_share} of the run and {min_seconds} to the rank that is longest in a region. A
// warning from {warning_share}. Where the totals are even, the profiler raises it if ranks wait for
// {waiting_note_share} of the run in calls that wait {long_wait_seconds} on average, and warns from
// {waiting_warning_share}. [More below](#imbalance).
// Advice: Spread that work more evenly. If it is even, run `pintick doctor` on the host.
struct Imbalance : Kind<Imbalance, Severity::note, Severity::warning> {
  static constexpr const char* id = "imbalance";
  // Ranks with equal work differ by a few percent.
  static constexpr double note_share = 0.05;
  // A loss this large is worth fixing.
  static constexpr double warning_share = 0.1;
  // Waiting includes every rank's chance delays, so it is higher than the loss in totals.
  static constexpr double waiting_note_share = 0.1;
  // POP takes an efficiency under 80% for poor.
  static constexpr double waiting_warning_share = 0.2;
  // Ranks leave one collective some microseconds apart, and so enter the next.
  static constexpr double long_wait_seconds = 0.0001;
  // Less is a time slice or two.
  static constexpr double min_seconds = 0.01;
  // A region that holds this much of its parent's loss is the more precise one to report.
  static constexpr double explained_share = 0.5;
  // The late rank hardly waits, so of two regions that mirror each other, one whose shortest rank
  // takes this much longer holds the work.
  static constexpr double work_factor = 2;
  // That holds only if it loses about as much or more, since waiting for one late rank leaves the
  // others even.
  static constexpr double similar_loss_share = 0.9;
  // A shortest rank's time below this share of the loss is noise, and tells nothing.
  static constexpr double negligible_share = 0.05;
};

// Several threads entered a region, but one at a time, so its time is the sum of theirs. It takes
// {min_share} of the run and {min_seconds}.
// Advice: More threads will not shorten it.
struct RegionSerialised : Kind<RegionSerialised, Severity::note> {
  static constexpr const char* id = "region-serialised";
  // Less changes no conclusion.
  static constexpr double min_share = 0.01;
  // Less is a team waking up.
  static constexpr double min_seconds = 0.001;
};

// The threads were often not inside a region together, and the others were in no other region
// meanwhile. The elapsed time is the slowest thread's if they did untimed work, and up to
// `seconds_at_most` if they waited. The two differ by as much as `region-serialised` needs.
// [Regions](../regions.md#threads) has the method.
// Advice: Put regions around the threads' other work.
struct RegionTimeUncertain : Kind<RegionTimeUncertain, Severity::note> {
  static constexpr const char* id = "region-time-uncertain";
};

// A was ended while B, inside it, was open. Both were closed, and a later end of B is ignored.
// Advice: End regions in the reverse order of their beginning.
struct RegionMismatch : Kind<RegionMismatch, Severity::warning> {
  static constexpr const char* id = "region-mismatch";
};

// An end had no begin on that thread, and was ignored.
// Advice: Check the spelling and the thread.
struct RegionNotBegun : Kind<RegionNotBegun, Severity::warning> {
  static constexpr const char* id = "region-not-begun";
};

// A region was open at exit or when its thread ended, or a `pintick_begin` at the report. It is
// timed up to then.
// Advice: End it on every path.
struct RegionLeftOpen : Kind<RegionLeftOpen, Severity::warning> {
  static constexpr const char* id = "region-left-open";
};

// A region was open at a signal, at the profiler's report, or on another thread. It is timed up to
// then.
// Advice: Nothing.
struct RegionUnfinished : Kind<RegionUnfinished, Severity::note> {
  static constexpr const char* id = "region-unfinished";
};

// A name was null or empty, and is shown as `(unnamed)`, or too long, and was truncated.
// Advice: Give it a short name.
struct RegionName : Kind<RegionName, Severity::warning> {
  static constexpr const char* id = "region-name";
};

// The depth, a recursion or the number of paths passed its [limit](../regions.md#limits). The time
// counts as the parent's.
// Advice: Look for a begin without an end, or a counter in a name.
struct RegionLimit : Kind<RegionLimit, Severity::warning> {
  static constexpr const char* id = "region-limit";
};

// The trace was full, and kept the latest calls.
// Advice: Trace a shorter run.
struct TraceTruncated : Kind<TraceTruncated, Severity::note> {
  static constexpr const char* id = "trace-truncated";
};

}  // namespace pintick::catalogue
