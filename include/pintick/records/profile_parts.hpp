#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "pintick/base/enum_names.hpp"

// What `pintick run --profile` adds to a Profile. Counts and times are summed over ranks and
// threads.
namespace pintick {

// The factors of the POP model, each from 0 to 1, or empty if it was not measured.
struct Efficiency {
  std::optional<double> parallel{};       // The product of the others.
  std::optional<double> load_balance{};   // The mean time outside MPI over the longest.
  std::optional<double> communication{};  // The longest time outside MPI over the run.
  std::optional<double> openmp{};         // Of the time outside MPI, what the threads worked.
  std::optional<double> main_phase{};     // The run less start-up and shutdown, over the run.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("parallel", self.parallel);
    visit("load_balance", self.load_balance);
    visit("communication", self.communication);
    visit("openmp", self.openmp);
    visit("main_phase", self.main_phase);
  }
};

// What a library is for. LAPACK counts as `blas`.
enum class CodeKind { program, blas, fft, mpi, openmp, other };

template <>
struct EnumNames<CodeKind> {
  static constexpr const char* words[] = {"program", "blas", "fft", "mpi", "openmp", "other"};
};

// The CPU time that was sampled in one library, or in the program's own file.
struct LibraryTime {
  std::string name{};
  CodeKind kind = CodeKind::other;
  double seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("kind", self.kind);
    visit("seconds", self.seconds);
  }
};

// The CPU time that was sampled in one function.
struct FunctionTime {
  std::string name{};
  std::string library{};
  std::string region{};                   // The path of the program's region that was open, if any.
  double seconds = 0;                     // Without the functions that it calls.
  std::optional<double> total_seconds{};  // With them, and in all regions.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("library", self.library);
    visit("region", self.region);
    visit("seconds", self.seconds);
    visit("total_seconds", self.total_seconds);
  }
};

// The calls that one function made of one MPI call.
struct CallSite {
  std::string call{};
  std::string caller{};
  std::uint64_t calls = 0;
  double seconds = 0;
  double waiting_seconds = 0;  // For other ranks.
  double unsplit_seconds = 0;  // Waiting or transfer. The rest of `seconds` is transfer.
  double bytes = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("call", self.call);
    visit("caller", self.caller);
    visit("calls", self.calls);
    visit("seconds", self.seconds);
    visit("waiting_seconds", self.waiting_seconds);
    visit("unsplit_seconds", self.unsplit_seconds);
    visit("bytes", self.bytes);
  }
};

// One bar of an MPI call's histogram: the calls with more than half of `most_bytes`.
struct MessageSizes {
  std::string call{};
  double most_bytes = 0;
  std::uint64_t calls = 0;
  double bytes = 0;
  double seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("call", self.call);
    visit("most_bytes", self.most_bytes);
    visit("calls", self.calls);
    visit("bytes", self.bytes);
    visit("seconds", self.seconds);
  }
};

// The point-to-point messages that one rank of MPI_COMM_WORLD sent to another.
struct Traffic {
  int from = 0;
  int to = 0;
  std::uint64_t messages = 0;
  double bytes = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("from", self.from);
    visit("to", self.to);
    visit("messages", self.messages);
    visit("bytes", self.bytes);
  }
};

// The matrix products whose sizes are within a quarter of m, n and k, which took longest of them.
struct GemmShape {
  std::string routine{};
  std::string trans{};  // As BLAS spells it, such as "CN".
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::uint64_t calls = 0;
  double seconds = 0;
  double flops = 0;
  double peak_seconds = 0;     // What the flops take at one core's peak. 0 if that is unknown.
  double allowed_seconds = 0;  // The same with an allowance for thin and small products.
  std::string library{};       // Its path.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("routine", self.routine);
    visit("trans", self.trans);
    visit("m", self.m);
    visit("n", self.n);
    visit("k", self.k);
    visit("calls", self.calls);
    visit("seconds", self.seconds);
    visit("flops", self.flops);
    visit("peak_seconds", self.peak_seconds);
    visit("allowed_seconds", self.allowed_seconds);
    visit("library", self.library);
  }
};

// The OpenMP parallel regions that one function started.
struct ParallelRegion {
  std::string name{};
  std::string library{};
  std::uint64_t calls = 0;
  std::uint64_t waits = 0;  // How often a thread came to a barrier, the last one included.
  double seconds = 0;
  double idle_seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("library", self.library);
    visit("calls", self.calls);
    visit("waits", self.waits);
    visit("seconds", self.seconds);
    visit("idle_seconds", self.idle_seconds);
  }
};

}  // namespace pintick
