#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pintick/base/enum_names.hpp"

// The parts of a Profile that are evidence for the causes of slow code.
namespace pintick::records_detail {

// The innermost function of the user's on a stack. Without debug information it has no line.
struct SourceSite {
  std::string function{};
  std::string file{};
  int line = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("function", self.function);
    visit("file", self.file);
    visit("line", self.line);
  }
};

// All calls on one file.
struct FileUse {
  std::string path{};
  double read_bytes = 0;
  double write_bytes = 0;
  std::uint64_t calls = 0;
  double seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("path", self.path);
    visit("read_bytes", self.read_bytes);
    visit("write_bytes", self.write_bytes);
    visit("calls", self.calls);
    visit("seconds", self.seconds);
  }
};

// One caller's calls of one kind on one file.
struct IoCall {
  std::string path{};
  std::string call{};  // open, read, write, fsync or close.
  SourceSite site{};
  std::uint64_t calls = 0;
  double bytes = 0;
  double seconds = 0;
  double blocked_seconds = 0;  // The part of `seconds` without a CPU.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("path", self.path);
    visit("call", self.call);
    visit("site", self.site);
    visit("calls", self.calls);
    visit("bytes", self.bytes);
    visit("seconds", self.seconds);
    visit("blocked_seconds", self.blocked_seconds);
  }
};

// Time that is charged to a line of the program.
struct ChargedTime {
  std::string callee{};  // What the line called, if anything.
  SourceSite site{};
  double seconds = 0;
  double count = 0;  // Of page faults. 0 in other lists.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("callee", self.callee);
    visit("site", self.site);
    visit("seconds", self.seconds);
    visit("count", self.count);
  }
};

// `recurrence` is scalar code in which each iteration needs the result of the last. `reduction` is
// scalar code that only adds to such a result. `other` has no floating-point arithmetic.
enum class LoopCode { unoptimised, scalar, reduction, recurrence, vector, other };

// An innermost loop of the program, or all that a line spends in unoptimised code.
struct HotLoop {
  SourceSite site{};
  LoopCode code = LoopCode::other;
  double seconds = 0;
  int vector_bits = 0;
  int cpu_vector_bits = 0;
  bool is_irregular = false;           // It has calls, branches or indirect addresses.
  double instructions_per_access = 0;  // For each access that advances through memory.
  double footprint_bytes = 0;          // Of those accesses, in one process. 0 if unknown.
  double cache_bytes = 0;              // That process's share of the last-level caches.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("site", self.site);
    visit("code", self.code);
    visit("seconds", self.seconds);
    visit("vector_bits", self.vector_bits);
    visit("cpu_vector_bits", self.cpu_vector_bits);
    visit("is_irregular", self.is_irregular);
    visit("instructions_per_access", self.instructions_per_access);
    visit("footprint_bytes", self.footprint_bytes);
    visit("cache_bytes", self.cache_bytes);
  }
};

// One caller's executions of FFTW plans of one shape.
struct FftShape {
  std::string kind{};  // c2c, r2c or c2r.
  std::vector<std::int64_t> lengths{};
  std::int64_t batch = 0;  // The transforms in one call.
  SourceSite site{};
  std::uint64_t calls = 0;
  double seconds = 0;
  double flops = 0;  // By the convention of 5 N log2 N, and half of that for real data.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("kind", self.kind);
    visit("lengths", self.lengths);
    visit("batch", self.batch);
    visit("site", self.site);
    visit("calls", self.calls);
    visit("seconds", self.seconds);
    visit("flops", self.flops);
  }
};

// A rank's busy threads that one library or function started, in the main phase.
struct ThreadPool {
  std::string name{};
  int threads = 0;
  double cpu_seconds = 0;
  double run_queue_seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("threads", self.threads);
    visit("cpu_seconds", self.cpu_seconds);
    visit("run_queue_seconds", self.run_queue_seconds);
  }
};

}  // namespace pintick::records_detail

namespace pintick {

template <>
struct EnumNames<records_detail::LoopCode> {
  static constexpr const char* words[] = {"unoptimised", "scalar", "reduction",
                                          "recurrence",  "vector", "other"};
};

}  // namespace pintick
