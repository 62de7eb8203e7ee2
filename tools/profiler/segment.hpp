#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "bounded_table.hpp"
#include "calls/call_log.hpp"
#include "io_log.hpp"
#include "pintick/region/registry.hpp"

// All that is counted inside one process. It is System V shared memory, which needs no descriptor,
// counts against no limit on file sizes, and outlasts a crash for as long as the monitor holds it.
// It starts as zeros, and only the pages in use are touched. Its pointers are the application's.
// Times are in ticks of `clock` unless named.
namespace pintick::profiler {

inline constexpr std::size_t max_thread_count = 1024;

struct TeamTimes {
  Published<std::int64_t> working;
  Published<std::uint64_t> waits;
  // The leader's alone.
  Published<std::uint64_t> calls;
  Published<std::int64_t> elapsed_on_all;
};

// A thread's latest region ends, from which the monitor learns the region of each sample.
struct RegionLog {
  static constexpr std::uint64_t capacity = 1024;
  struct Event {
    Word region;  // 0 marks that the log was full from `end` until the next event.
    std::int64_t start;
    std::int64_t end;
  };

  Published<std::uint64_t> written_count;
  Published<std::uint64_t> read_count;
  Event events[capacity];

  // False if the log is full.
  bool add(Event event) {
    const std::uint64_t free_count = capacity - (written_count.own() - read_count.get());
    if (free_count == 0) return false;
    if (free_count == 1) event.region = 0;
    events[written_count.own() % capacity] = event;
    written_count.add(1);
    return free_count > 1;
  }
};

// An ended thread's record may pass to a new thread, and its totals then keep growing.
struct alignas(region_detail::cache_line_pair) ThreadRecord {
  Published<int> task;
  Published<bool> has_ended;
  Published<bool> is_openmp_worker;
  Published<double> final_cpu_seconds;

  TeamTimes* team;
  Published<Word> team_region;            // The program's region that is open around its team.
  Published<std::int64_t> working_since;  // 0 at a barrier and outside teams.
  Published<std::int64_t> leading_since;
  Published<std::int64_t> working;
  Published<std::int64_t> leading;

  ThreadCalls calls;
};

struct GemmTimes {
  Published<std::uint64_t> calls;
  Published<std::int64_t> ticks;
  Published<double> flops;
  Published<double> bytes;
  Published<std::int64_t> lead;  // Of `usual` over the others, in a vote by time.
  GemmCall usual;
};

struct FftTimes {
  Published<std::uint64_t> calls;
  Published<std::uint64_t> timed_calls;
  Published<std::int64_t> ticks;
};

struct MpiState {
  Published<bool> has_started;
  bool is_timed;
  MpiRefusal refusal;
  Published<bool> has_aborted;
  int abort_code;

  // The rest needs the timers.
  int rank;
  int rank_count;
  bool is_spawned;
  int first_task;         // The thread that started MPI.
  double ticks_per_call;  // What timing a call costs.
  Published<bool> has_tcp_bytes;
  double tcp_bytes;
  // Rank 0's monotonic clock is ahead of this host's by offset + drift * this host's.
  double clock_offset_seconds;
  double clock_drift;
  Published<std::size_t> gpu_byte_count;
  char packed_gpus[8192];
};

// Only the process itself can count the resident pages of the ranges that the monitor lists.
struct ResidentCount {
  struct Range {
    Word start;
    Word end;
  };
  Published<std::size_t> range_count;  // Reset by the process.
  Range ranges[1024];
  Published<double> bytes;
};

struct TracedCall {
  Call call;
  int task;
  std::int64_t start;
  std::int64_t end;
};

struct Segment {
  char release[32];
  Word address;  // In the application.
  std::size_t trace_capacity;

  std::atomic<std::uint32_t> requests;
  std::atomic<std::uint32_t> request_count;
  // The monitor writes these four.
  std::atomic<std::uint32_t> acknowledged_count;
  std::atomic<std::uint32_t> heartbeat;
  Published<int> monitor_pid;
  region_detail::RegionClock clock;

  Published<region_detail::Registry*> registry;
  Published<bool> is_table_full;
  Published<bool> has_tasks;
  Published<int> largest_team;
  int exit_status;
  MpiState mpi;
  ResidentCount resident;

  std::atomic<std::size_t> thread_count;  // May pass max_thread_count.
  ThreadRecord threads[max_thread_count];
  RegionLog region_logs[256];  // Of the first threads.
  // These three are kept by thread, so each value has one writer.
  BoundedTable<2, TeamTimes, 1 << 15> teams;      // By site, and thread with whether it leads.
  BoundedTable<2, GemmTimes, 1 << 15> gemm;       // By shape, and thread.
  BoundedTable<7, FftTimes, 1 << 13> transforms;  // By FftPlan's words, caller, and thread.
  CallLog calls;
  IoLog io;

  // A ring of the latest `trace_capacity` MPI calls follows the structure.
  std::atomic<std::uint64_t> traced_count;
  TracedCall* get_trace() { return reinterpret_cast<TracedCall*>(this + 1); }

  RegionLog* find_region_log(const ThreadRecord& thread) {
    const auto index = static_cast<std::size_t>(&thread - threads);
    return index < std::size(region_logs) ? &region_logs[index] : nullptr;
  }
};

}  // namespace pintick::profiler
