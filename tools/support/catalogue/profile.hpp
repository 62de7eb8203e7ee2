#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings of `pintick run --profile`.
namespace pintick::catalogue {

// Threads are idle in one function's parallel regions for {note_share} of the cores' time and
// {min_seconds}, and for {barrier_seconds} at an average barrier. A warning from {warning_share}.
// Advice: Spread the work more evenly, or try `schedule(dynamic)`.
struct ThreadImbalance : Kind<ThreadImbalance, Severity::note, Severity::warning> {
  static constexpr const char* id = "thread-imbalance";
  // Threads with equal work differ by a few percent.
  static constexpr double note_share = 0.1;
  // POP takes an efficiency under 80% for poor.
  static constexpr double warning_share = 0.2;
  // Less is a team starting up.
  static constexpr double min_seconds = 0.05;
  // A shorter wait is the cost of the barrier, or of waking the threads.
  static constexpr double barrier_seconds = 0.0001;
};

// Ranks that have several OpenMP threads compute on one alone for {note_share} of the run and
// {min_seconds}. A warning from {warning_share}.
// Advice: Use more ranks with fewer threads, or thread the largest serial functions.
struct SerialTime : Kind<SerialTime, Severity::note, Severity::warning> {
  static constexpr const char* id = "serial-time";
  // Then no number of threads gives more than four times the speed of one.
  static constexpr double note_share = 0.25;
  // Then more threads cannot even double the speed.
  static constexpr double warning_share = 0.5;
  // Less is a program reading its input.
  static constexpr double min_seconds = 0.2;
};

// Matrix products take {min_share} of the cores' time and {min_seconds}, and run at under
// {rate_share} of the core's measured peak. A thin or small product is held to less: it is allowed
// the time to move its matrices at {memory_bytes_per_second}, and {call_seconds} for the call.
// Advice: Link a BLAS that is built for this processor, and unset variables that choose its kernel.
// The finding has the `pintick bench` line that times the commonest shape in that library.
struct SlowBlas : Kind<SlowBlas, Severity::warning> {
  static constexpr const char* id = "slow-blas";
  // A better library could not gain more than this.
  static constexpr double min_share = 0.1;
  // The first calls start the library's threads and touch new pages.
  static constexpr double min_seconds = 0.25;
  // A library that fits the processor reaches 60% or more, and a kernel without AVX a third.
  static constexpr double rate_share = 0.4;
  // What one core of a full host gets.
  static constexpr double memory_bytes_per_second = 4e9;
  // Libraries check arguments and take buffers in every call.
  static constexpr double call_seconds = 0.000001;
};

// Part of the profile could not be measured: the kernel refused sampling or access to the program's
// memory, a table was full, or {unsampled_share} of the CPU time and {unsampled_seconds} have no
// samples. The message says which.
// Advice: It is in the finding. The other figures hold.
struct ProfileIncomplete : Kind<ProfileIncomplete, Severity::note> {
  static constexpr const char* id = "profile-incomplete";
  // With less, the samples still show where most of the time went.
  static constexpr double unsampled_share = 0.5;
  // Any process can lose 50 ms a thread at its start, before its threads are found.
  static constexpr double unsampled_seconds = 0.25;
};

// `pintick compare` found B slower or no longer scaling, and one call path's time grew by
// {min_share} of B's sampled time. The path is followed down while one callee holds
// {explained_share} of that growth.
// Advice: Look at that function's lines and callees in B's profile.
struct CallPathGrew : Kind<CallPathGrew, Severity::note> {
  static constexpr const char* id = "call-path-grew";
  // Sampling alone moves a share by a few points.
  static constexpr double min_share = 0.05;
  // More than half, so that only one callee can qualify.
  static constexpr double explained_share = 0.6;
};

}  // namespace pintick::catalogue
