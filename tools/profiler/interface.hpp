#pragma once

#include <cstdint>

// The parts of the profiler that are loaded into the application. Each exports only its entry
// point.
//   agent    is preloaded, and counts GEMM, FFTW, OpenMP and I/O. It includes no mpi.h, and defines
//            none of the application's symbols: see agent/binding.hpp.
//   timers   are built once for each MPI ABI, and loaded once that MPI is seen running.
//   queries  are built likewise, and loaded only for --waits, --trace or a GPU driver.
// Only the last has a C++ runtime. They count into a Segment, which the monitor reads from outside.
namespace pintick::profiler {

// Integers and pointers, which 64-bit Linux passes alike.
using Word = std::uintptr_t;
static_assert(sizeof(Word) == 8, "the profiler needs a 64-bit system");

struct Segment;
struct ThreadRecord;

// What the application waits for the monitor to do. These are bits, and each implies `read`.
enum class Request : std::uint32_t {
  read = 1,              // The regions, the memory and the samples so far.
  start_main_phase = 2,  // At the end of MPI_Init.
  end_main_phase = 4,    // At the start of MPI_Finalize.
  save = 8,              // At a signal of --report-on.
  exit = 16,             // At exit or MPI_Abort.
};

// Why the application's MPI calls are not timed. Both are sentences.
struct MpiRefusal {
  char cause[1024];
  char remedy[512];
};

struct GemmCall {
  char precision;  // s, d, c or z.
  char trans_a;
  char trans_b;
  int m;
  int n;
  int k;
  const void* function;
};

enum class FftKind : Word { c2c, r2c, c2r };

struct FftPlan {
  FftKind kind;
  Word batch;       // 0 if the plan is unknown.
  Word lengths[3];  // 0 past its rank.
};

// Defined in calls/call.hpp.
enum class Call : std::uint16_t;

// One thread's calls of one function such as MPI_Test, of which only some are timed.
struct Polls {
  int to_skip;      // The hook forwards this many untimed.
  int skip_budget;  // What to_skip was set to.
  std::uint64_t timed;
  std::int64_t last_end;
  std::int64_t deferred_ticks;  // Estimated time that did not fit between two timed polls.
};

// A call that the application has made and that has yet to reach MPI.
struct Invocation {
  Word* arguments;
  void* function;
  int (*apply)(void* function, const Word* arguments);
  bool large;  // One of MPI 4's _c forms, whose counts have 64 bits.
  const void* caller;
  const char* callers_stack;
  Polls* polls;
  ThreadRecord* thread;
  Word region;                // The address of the program's open region, or 0.
  std::int64_t region_start;  // In ticks.

  int proceed() const { return apply(function, arguments); }
};

struct Queries {
  // Whether every rank has the profiler with these `options`. It sends no message unless so.
  bool (*find_all_ranks)(const char* options);
  void (*align_clock)(Segment&);  // Collective.
  void (*list_gpus)(Segment&);
};

// What the agent does for the timers.
struct Agent {
  ThreadRecord* (*get_thread_record)();
  void (*request)(Request);
  const Queries* (*load_queries)();  // Null on failure.
};

struct Timers {
  void (*start)(Segment&, const Agent&);
  int (*time)(Call, const Invocation&);
  void (*abort)();
};

}  // namespace pintick::profiler
