#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings of the communication kernels and of a synchronised start.
namespace pintick::catalogue {

// One rank or host arrives last in most rounds, and {chance_sigmas} sigma more often than by
// chance. It is late by more than the clock error and the start skew, and by {lag_share} of the
// measured time.
// Advice: Reorder the hosts. Lateness that follows the host is the host's; lateness that stays with
// the rank is its work or its place in the collective.
struct LateRank : Kind<LateRank, Severity::note> {
  static constexpr const char* id = "late-rank";
  // Chance passes this about once in 700 tries.
  static constexpr double chance_sigmas = 3;
  // A smaller lag hardly changes the result.
  static constexpr double lag_share = 0.1;
};

// No rank is late by that test. It still names the rank and host that were last most often.
// Advice: Nothing.
struct LastArrival : Kind<LastArrival, Severity::note> {
  static constexpr const char* id = "last-arrival";
};

// TCP sockets received {tcp_share} or more of MPI's payload, and at least {min_bytes}. A warning
// where shared memory or a faster adapter could have carried it. A note where TCP is all there is,
// and for another tool's table, whose figures can only resemble TCP.
// Advice: Remove the setting that forces TCP, or use an MPI that is built for the adapter.
struct SlowTransport : Kind<SlowTransport, Severity::note, Severity::warning> {
  static constexpr const char* id = "slow-transport";
  // The share is near 1 over TCP and near 0 otherwise.
  static constexpr double tcp_share = 0.5;
  // A launcher's own messages use TCP too, and stay below this.
  static constexpr double min_bytes = 1048576;
  // In a profile, a faster transport could not gain more than the time in MPI.
  static constexpr double mpi_share = 0.02;
  // Collectives pass data on several times. Far more than the payload is the program's own use of
  // sockets.
  static constexpr double forwarding_factor = 8;
  // The same for what MPI adds to each call.
  static constexpr double header_bytes = 512;
};

}  // namespace pintick::catalogue
