#pragma once

#include <cstddef>

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings on the shape and level of a curve.
namespace pintick::catalogue {

// Bandwidth stays {fall_share} or more below its peak, from the size `at` on. A warning between
// nodes. A note for the last size alone or after a single high outlier, unless it loses
// {single_point_fall_share}. Where the host's memory sets the rate, a note unless one step loses
// {memory_factor}, or where eager sending ends as much as a dip must. A second cliff must lose
// {further_fall_share}. Advice: Repeat within one node, and compare with `pintick bench copy`.
struct BandwidthCliff : Kind<BandwidthCliff, Severity::note, Severity::warning> {
  static constexpr const char* id = "bandwidth-cliff";
  // A healthy link's plateau varies by a few percent.
  static constexpr double fall_share = 0.15;
  // One last size may be a single bad sample, so it must fall further.
  static constexpr double single_point_fall_share = 0.5;
  // From one size to the next, a full node that leaves its caches slows by up to six times.
  static constexpr double memory_factor = 8;
  // Past the first knee a curve often keeps declining. This is the loss of a `latency-jump`.
  static constexpr double further_fall_share = 0.33;
};

// Bandwidth falls {fall_share} and recovers, to {recovered_share} of the peak or by
// {recovery_factor}. `at` is the lowest point. A warning from a fall of {warning_factor}, unless
// it is a single outlier. Where the host's memory sets the rate, from {eager_warning_factor} up to
// {eager_bytes} and from {memory_warning_factor} beyond.
// Advice: Move the library's threshold between protocols.
struct BandwidthDip : Kind<BandwidthDip, Severity::note, Severity::warning> {
  static constexpr const char* id = "bandwidth-dip";
  // A well placed change of protocol costs less.
  static constexpr double fall_share = 0.25;
  // Below this the curve is still down by the measure of a cliff.
  static constexpr double recovered_share = 0.85;
  // A rise this large is no scatter, even if the old peak is not reached.
  static constexpr double recovery_factor = 1.5;
  // Messages of that size then take twice as long as they need to.
  static constexpr double warning_factor = 2;
  // Shared memory with default settings slows by up to 8.7 times where eager sending ends.
  static constexpr double eager_warning_factor = 10;
  // Ranks that share caches push each other out of them at some sizes and not at others.
  static constexpr double memory_warning_factor = 4;
  // Default eager limits lie below this.
  static constexpr double eager_bytes = 131072;
};

// The size `at` takes {slower_factor} the time of a larger one, and {gap_seconds} more. A note for
// a single outlier.
// Advice: Force the algorithm or protocol of the larger size.
struct SizeInversion : Kind<SizeInversion, Severity::note, Severity::warning> {
  static constexpr const char* id = "size-inversion";
  // A healthy change of algorithm can make a larger message somewhat quicker.
  static constexpr double slower_factor = 3;
  // Tables print hundredths of a microsecond, so smaller gaps may be rounding.
  static constexpr double gap_seconds = 0.1e-6;
  // Sweeps begin this small, so slow sizes from here on are a slow start, and `disturbed`.
  static constexpr double warm_up_bytes = 8;
  // A smaller difference between two sizes is scatter.
  static constexpr double ramp_factor = 1.5;
};

// Time grows {growth_factor} in one doubling of size, which ends at `at`. A warning from
// {warning_factor}, unless it is a single outlier or a knee of the host's memory.
// Advice: Move the library's threshold between protocols or algorithms.
struct LatencyJump : Kind<LatencyJump, Severity::note, Severity::warning> {
  static constexpr const char* id = "latency-jump";
  // Twice the time for twice the size is ordinary.
  static constexpr double growth_factor = 3;
  // Healthy libraries jump severalfold where they change protocol.
  static constexpr double warning_factor = 10;
  // On a hundred ranks a node, buffers this large fill much of its memory.
  static constexpr double large_buffer_bytes = 268435456;
};

// Every sweep over message sizes gets one. It gives the cost of a small message, and the plateau
// or the time of the largest size. Another tool's table also gets the note
// [`slow-transport`](communication.md) if no message between two ranks takes less than
// {tcp_latency_seconds}, or {tcp_message_seconds} in a stream. Or if no rate passes
// {ethernet_bytes_per_second}, unless a message takes less than that time, or {adapter_seconds} in
// a stream. Advice: Compare them with what the hardware should give, as with `--expect`.
struct Level : Kind<Level, Severity::note> {
  static constexpr const char* id = "level";
  // Fast networks take 1 to 3 us, and the kernel's TCP alone takes about this.
  static constexpr double tcp_latency_seconds = 6e-6;
  // A system call for each message costs this, and handing it to an adapter under 1 us.
  static constexpr double tcp_message_seconds = 2.5e-6;
  // No system call for each message fits in less.
  static constexpr double adapter_seconds = 1e-6;
  // This is 10 Gb/s Ethernet. Fast networks give three times as much or more.
  static constexpr double ethernet_bytes_per_second = 1.25e9;
  // More runs of one benchmark share a note, which gives their range.
  static constexpr std::size_t max_run_count = 3;
};

// A collective's time for small messages grows {growth_factor} in one doubling of ranks, which ends
// at `at`. A note for the step out of one node, and where an all-to-all, gather or scatter only
// follows its number of partners, or a series that does not state its operation may do so.
// Advice: Repeat the counts in shuffled order: a bad host stays and congestion moves.
struct ScalingBreak : Kind<ScalingBreak, Severity::note, Severity::warning> {
  static constexpr const char* id = "scaling-break";
  // This is clear of what healthy runs reach.
  static constexpr double growth_factor = 3;
  // Healthy runs reach this in one doubling, so each further doubling of a long step may add it.
  static constexpr double healthy_factor = 2.4;
  // Time may outgrow the number of partners by this much, since they also share links.
  static constexpr double partners_factor = 1.5;
  // Where the hosts are not known, a time under this is taken to need no network.
  static constexpr double shared_cache_seconds = 0.9e-6;
  // From such a time, a healthy step to another socket or node stays under this.
  static constexpr double longer_path_seconds = 5e-6;
  // Sizes up to this take the same time, so their median stands for a size sweep.
  static constexpr double small_bytes = 64;
  // Larger messages are bound by bandwidth, which ranks share, and are not judged.
  static constexpr double large_bytes = 1024;
};

// Time follows the logarithm of the ranks over {min_point_count} or more counts, with no break. It
// gives the cost of a doubling, and the counts that lie {excess_factor} above the fit.
// Advice: Keep it as the baseline for `pintick compare`.
struct ScalingFit : Kind<ScalingFit, Severity::note> {
  static constexpr const char* id = "scaling-fit";
  // Any two points lie on a line, and three may by chance.
  static constexpr std::size_t min_point_count = 4;
  // A point this near the line lies on it, since counts that are no power of two scatter.
  static constexpr double fit_share = 0.2;
  // This is well outside the scatter of points on the line.
  static constexpr double excess_factor = 1.5;
};

// Total bandwidth gains less than {gain_factor} past the count `at`, with {more_pairs_factor} as
// many pairs or more. One pair can fill a healthy link.
// Advice: Use fewer ranks a node, or more adapters.
struct PairSaturation : Kind<PairSaturation, Severity::note> {
  static constexpr const char* id = "pair-saturation";
  // A full link still gains a little, as more pairs hide its latency.
  static constexpr double gain_factor = 1.15;
  // Fewer added pairs, or intervals that allow this much growth, show nothing.
  static constexpr double more_pairs_factor = 1.5;
};

// The best rate in the last two doublings of size, at `at`, is under `--expect`. A note from
// {close_share} of it, and for times that do not state their operation.
// Advice: Check the link's width and speed, and the placement.
struct BelowExpected : Kind<BelowExpected, Severity::note, Severity::warning> {
  static constexpr const char* id = "below-expected";
  // Headers and encoding take a few percent of any line rate.
  static constexpr double close_share = 0.95;
  // A sweep that ends below this is still bound by latency, which is then given as the cause.
  static constexpr double plateau_bytes = 65536;
};

}  // namespace pintick::catalogue
