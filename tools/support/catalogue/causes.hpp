#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// The causes of slow code that `pintick run --profile` names.
namespace pintick::catalogue {

// The time up to the end of `MPI_Init` is {note_share} of the run and {min_seconds}, apart from
// waits for a CPU. A warning from {warning_share}.
// Advice: It depends on where the time went: the dynamic linker, `MPI_Init`, or the program's code
// before it.
struct SlowStartup : Kind<SlowStartup, Severity::note, Severity::warning> {
  static constexpr const char* id = "slow-startup";
  // With less, a faster start gains little.
  static constexpr double note_share = 0.1;
  // POP takes an efficiency under 80% for poor.
  static constexpr double warning_share = 0.2;
  // A healthy MPI on one host starts in a third of this.
  static constexpr double min_seconds = 1;
};

// A rank spends {note_share} of the run and {min_seconds} in I/O calls of functions that each make
// {min_call_count} calls or more, of under {mean_bytes} on average. A warning from {warning_share}.
// Advice: Flush less often, keep the file open, and read or write whole arrays.
struct SmallIo : Kind<SmallIo, Severity::note, Severity::warning> {
  static constexpr const char* id = "small-io";
  // Programs that write a line for each step stay far below it.
  static constexpr double note_share = 0.1;
  // POP takes an efficiency under 80% for poor.
  static constexpr double warning_share = 0.2;
  // Less is a program reading its input.
  static constexpr double min_seconds = 0.1;
  // Half of stdio's smallest buffer for a file.
  static constexpr double mean_bytes = 2048;
  // Fewer calls take that long only if they block.
  static constexpr double min_call_count = 1000;
};

// The same share and time in other I/O calls, which are blocked or synchronising for
// {blocked_share} of it.
// Advice: Synchronise once at the end. Otherwise use a faster file system, or move less data.
struct IoWait : Kind<IoWait, Severity::note, Severity::warning> {
  static constexpr const char* id = "io-wait";
  // Otherwise the time is mostly the copy to or from the page cache.
  static constexpr double blocked_share = 0.5;
};

// Page faults take {note_share} of a rank's time and {min_seconds}, and {repeated_share} of them do
// not raise its peak memory. A warning from {warning_share}.
// Advice: Allocate the array once and reuse it, or raise glibc's thresholds for returning memory.
struct PageFaults : Kind<PageFaults, Severity::note, Severity::warning> {
  static constexpr const char* id = "page-faults";
  // Programs that reuse their arrays stay at a few percent.
  static constexpr double note_share = 0.1;
  // POP takes an efficiency under 80% for poor.
  static constexpr double warning_share = 0.2;
  // Less is the loading of libraries.
  static constexpr double min_seconds = 0.1;
  // A page that is read before it is first written faults twice, which gives half.
  static constexpr double repeated_share = 0.6;
};

// A rank's resident and mapped memory grow in each fifth of the main phase after the first, by
// {min_bytes} and {min_share} of its peak in all, over at least {min_seconds}. A warning if that
// exhausts the job's memory within {warning_seconds}, and has lasted {any_site_seconds}, or
// {one_site_seconds} if one line writes most of the new pages.
// Advice: Free what each step allocates.
struct MemoryGrowth : Kind<MemoryGrowth, Severity::note, Severity::warning> {
  static constexpr const char* id = "memory-growth";
  // Allocators and MPI's buffers grow by less.
  static constexpr double min_bytes = 16777216;
  // Less may be fragmentation.
  static constexpr double min_share = 0.1;
  // Loading libraries grows the memory for about this long.
  static constexpr double min_seconds = 1;
  // A compiler or an interpreter that builds its tables allocates in many places for seconds.
  static constexpr double any_site_seconds = 30;
  // One line seldom builds a table for longer.
  static constexpr double one_site_seconds = 2;
  // Most queues end a job by then.
  static constexpr double warning_seconds = 86400;
};

// Threads spin or sleep on contended locks for {note_share} of the cores' time and {min_seconds}. A
// warning from {warning_share}.
// Advice: Give each thread its own state, and combine the results once.
struct LockContention : Kind<LockContention, Severity::note, Severity::warning> {
  static constexpr const char* id = "lock-contention";
  // A work queue's lock stays at a few percent.
  static constexpr double note_share = 0.1;
  // POP takes an efficiency under 80% for poor.
  static constexpr double warning_share = 0.2;
  // Less is a team starting up.
  static constexpr double min_seconds = 0.1;
};

// As `lock-contention`, where most of that time is in atomic instructions on different words of one
// cache line.
// Advice: Pad each thread's data to 128 bytes, or keep it in a local variable.
struct FalseSharing : Kind<FalseSharing, Severity::note, Severity::warning> {
  static constexpr const char* id = "false-sharing";
};

// A rank has several busy threads, which wait for a CPU for {min_share} of the time that they want
// one. Other programs' time on those CPUs is under {foreign_share} of that wait. A warning from
// {warning_seconds}.
// Advice: Set the variable that it names.
struct CompetingPools : Kind<CompetingPools, Severity::note, Severity::warning> {
  static constexpr const char* id = "competing-pools";
  // As for `disturbed`.
  static constexpr double min_share = 0.1;
  // Less is a pool that spins for a moment after it starts.
  static constexpr double warning_seconds = 0.25;
  // Another job keeps threads waiting for about as long as it runs.
  static constexpr double foreign_share = 0.5;
};

// Floating-point loops without vector instructions take {note_share} of the cores' time and
// {min_seconds}. Recurrences and memory-bound loops do not count. A warning if those without calls,
// branches or indirect addresses take {warning_share}.
// Advice: Compile with `-O3 -march=native`, and ask the compiler why it does not vectorise that
// line.
struct ScalarCode : Kind<ScalarCode, Severity::note, Severity::warning> {
  static constexpr const char* id = "scalar-code";
  // Most programs have some scalar loops.
  static constexpr double note_share = 0.2;
  // Then they dominate the run.
  static constexpr double warning_share = 0.5;
  // Less has too few samples.
  static constexpr double min_seconds = 0.1;
};

// Loops that pass over {cache_factor} the rank's share of the last-level cache, with at most
// {max_instruction_count} instructions for each access, take {min_share} of the cores' time and
// {min_seconds}.
// Advice: More cores on the same memory will not help. Move less data: fuse or block the loops.
struct MemoryBound : Kind<MemoryBound, Severity::note> {
  static constexpr const char* id = "memory-bound";
  // Most programs have some such loops.
  static constexpr double min_share = 0.2;
  // Less has too few samples for a footprint.
  static constexpr double min_seconds = 0.1;
  // A cache still serves part of a slightly larger array.
  static constexpr double cache_factor = 2;
  // A scalar triad has under three, and a core issues more than this while it waits for an element.
  static constexpr double max_instruction_count = 4;
};

// FFTW transforms with a length that has a prime factor over {max_fast_prime} take {note_share} of
// the cores' time and {min_seconds}. A warning from {warning_share}.
// Advice: Use the length that it gives, whose prime factors are 7 or less.
struct SlowFftSize : Kind<SlowFftSize, Severity::note, Severity::warning> {
  static constexpr const char* id = "slow-fft-size";
  // A better length removes most of that time.
  static constexpr double note_share = 0.05;
  // POP takes an efficiency under 80% for poor.
  static constexpr double warning_share = 0.2;
  // Less is a single transform.
  static constexpr double min_seconds = 0.1;
  // FFTW has generated code for the primes up to this.
  static constexpr double max_fast_prime = 13;
};

// The parallel efficiency is under {efficiency_share}, and no other finding explains that. It names
// the largest loss.
// Advice: Look at that part's table.
struct CauseNotFound : Kind<CauseNotFound, Severity::note> {
  static constexpr const char* id = "cause-not-found";
  // POP takes less for poor.
  static constexpr double efficiency_share = 0.8;
};

}  // namespace pintick::catalogue
