#pragma once

#include <cstddef>

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings about hosts and links, which `pintick doctor` raises.
namespace pintick::catalogue {

// Even in its best pass, a host is {deficit_share} slower than healthy hosts on the same socket,
// NUMA node or card. The limit is {few_hosts_share} with fewer than {many_hosts} hosts, and
// {large_survey_share} with {large_survey_hosts} or more. The gap must also exceed the scatter
// between healthy hosts, and be {noise_factor} the range between passes. Advice: Leave the host
// out. It is in `--exclude`.
struct SlowHost : Kind<SlowHost, Severity::warning> {
  static constexpr const char* id = "slow-host";
  // Healthy chips of one kind differ by a few percent.
  static constexpr double deficit_share = 0.05;
  // A few hosts cannot show how much healthy chips differ.
  static constexpr double few_hosts_share = 0.07;
  // From here on the better half has enough members to show its scatter.
  static constexpr std::size_t many_hosts = 8;
  // This many give the scatter itself, which then decides.
  static constexpr std::size_t large_survey_hosts = 64;
  // A smaller loss does not justify excluding a host.
  static constexpr double large_survey_share = 0.025;
  // A difference within the range between passes proves nothing.
  static constexpr double noise_factor = 1.5;
};

// On most hosts the same socket, NUMA node or card is {deficit_share} slower than the host's
// others. The limit is {few_hosts_share} with fewer than {many_hosts} hosts, and the gap must be
// {noise_factor} the range between passes. Leaving hosts out would not help, so none is listed.
// Advice: Give that socket, node or card less work, and have its cooling and memory checked.
struct SlowSlot : Kind<SlowSlot, Severity::warning> {
  static constexpr const char* id = "slow-slot";
  // Healthy chips of one kind differ by a few percent.
  static constexpr double deficit_share = 0.05;
  // Two chips can differ by chance.
  static constexpr double few_hosts_share = 0.15;
  // The same slot losing on most of this many hosts is not chance.
  static constexpr std::size_t many_hosts = 4;
  // A difference within the range between passes proves nothing.
  static constexpr double noise_factor = 1.5;
};

// A link has {bandwidth_deficit_share} less bandwidth than healthy ones, in either direction, or
// {latency_factor} their latency, in every repeat. If {whole_host_share} of a host's links are
// slow, `hosts` holds it alone; otherwise it holds the pair. It says which direction is slow, and
// which switch the slow links share. The two directions of a job's only link must differ by
// {single_link_factor}. Advice: Leave out the host, or one of the pair. It is in `--exclude`.
struct SlowLink : Kind<SlowLink, Severity::warning> {
  static constexpr const char* id = "slow-link";
  // A link that has lost lanes or a speed grade is short by more.
  static constexpr double bandwidth_deficit_share = 0.25;
  // Further switches add latency on a healthy network, though they do not double it.
  static constexpr double latency_factor = 2;
  // A bad adapter slows all of its host's links, and a few may pass by chance.
  static constexpr double whole_host_share = 0.9;
  // One link shows no scatter, so it must come near to a loss of half its lanes.
  static constexpr double single_link_factor = 1.7;
};

// Hosts differ from most in SMT, the governor, huge pages, NUMA balancing or a port's state, or by
// {amount_share} in memory, the locked-memory limit or a port's rate. Or most differ from the
// baseline, or have lost a port or cores since. Or a port's error count rose during the survey. A
// note for a host that has more, for a cable in another port, and for fewer than {min_error_count}
// errors on a link that stayed up. Advice: Ask the administrators whether that is meant.
struct HostDiffers : Kind<HostDiffers, Severity::note, Severity::warning> {
  static constexpr const char* id = "host-differs";
  // Firmware and the kernel keep slightly different amounts, and one module of 24 is 4%.
  static constexpr double amount_share = 0.03;
  // The standards allow a healthy link a few symbol errors a minute.
  static constexpr double min_error_count = 10;
};

// These figures are no slower than those of `--baseline`. One that is, is
// [`slower`](comparison.md).
// Advice: Nothing.
struct KeepsUp : Kind<KeepsUp, Severity::note> {
  static constexpr const char* id = "keeps-up";
};

// `bench` and `doctor` say what carried MPI's payload, where that was not all TCP. TCP is
// [`slow-transport`](communication.md).
// Advice: Nothing.
struct Transport : Kind<Transport, Severity::note> {
  static constexpr const char* id = "transport";
};

// Another process uses {process_share} of a CPU on the job's CPUs while the job sleeps, or work
// that no visible process explains uses {hidden_share}. The load is sampled at the start and at the
// end, and reported only if both samples show it. The process is named, never ended.
// Advice: End it if it is yours, or leave the host out. It is in `--exclude`.
struct ForeignLoad : Kind<ForeignLoad, Severity::warning> {
  static constexpr const char* id = "foreign-load";
  // Daemons and shells stay below this.
  static constexpr double process_share = 0.2;
  // Unexplained time is a difference of two coarse counts, so it needs more.
  static constexpr double hidden_share = 0.5;
  // Only CPUs this busy count towards it, or many CPUs' timer ticks would add up.
  static constexpr double hidden_cpu_share = 0.25;
};

// Links were slow while all pairs sent at once, but not alone.
// Advice: If it matters to your job, ask for hosts on one switch.
struct PassingCongestion : Kind<PassingCongestion, Severity::note> {
  static constexpr const char* id = "passing-congestion";
};

// More than {slow_share} of all pairs, and more than {few_pairs}, are slow, also alone, and no host
// is to blame.
// Advice: Ask for hosts on one switch.
struct NetworkTiers : Kind<NetworkTiers, Severity::note> {
  static constexpr const char* id = "network-tiers";
  // Cables fail one at a time, so this many slow pairs are not faults.
  static constexpr double slow_share = 0.1;
  // In a small job, a few bad cables could make up that share.
  static constexpr double few_pairs = 3;
};

// A step was left out for lack of time, ranks or CPUs.
// Advice: Allow more of what the message names.
struct NotSurveyed : Kind<NotSurveyed, Severity::note> {
  static constexpr const char* id = "not-surveyed";
};

}  // namespace pintick::catalogue
