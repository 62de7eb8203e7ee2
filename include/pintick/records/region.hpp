#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"
#include "pintick/records/call_stacks.hpp"
#include "pintick/records/causes.hpp"
#include "pintick/records/profile_metrics.hpp"
#include "pintick/records/profile_parts.hpp"

namespace pintick {

// How a value varies across ranks.
struct Spread {
  double min = 0;
  double mean = 0;
  double max = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("min", self.min);
    visit("mean", self.mean);
    visit("max", self.max);
  }
};

// One node of the call tree, merged over the ranks that entered it. A rank's time is that of its
// slowest thread, or the sum of its threads' if they took turns. Reports list parents before their
// children.
struct Region {
  std::vector<std::string> path{};
  std::uint64_t calls = 0;  // Summed over ranks and threads, like flops, bytes and thread_seconds.
  int ranks = 0;
  Spread seconds{};                 // Inclusive.
  Spread exclusive{};               // Less the regions inside it.
  Spread computing{};               // Less the MPI calls inside it.
  std::optional<Spread> waiting{};  // The part spent waiting for late ranks, where measured.
  double lost_seconds = 0;          // To imbalance: the slowest rank's time less the mean.
  double shortest_call = 0;
  double longest_call = 0;
  double flops = 0;
  double bytes = 0;
  int threads = 0;  // The maximum over the ranks.
  double thread_seconds = 0;
  int slowest_rank = 0;  // By `seconds`.
  std::string slowest_host{};
  int busiest_rank = 0;  // By `computing`.
  std::string busiest_host{};
  int idlest_rank = 0;
  bool serialised = false;  // On some rank the threads took turns.
  // Set where `seconds` may be less than the elapsed time, which then lies between the two.
  std::optional<Spread> seconds_at_most{};
  Named<Spread>
      metrics{};  // Additional values, over the ranks that have them. Named as Metrics are.
  bool marked_as_wait = false;  // By the user, with a word such as "wait" in its name.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("path", self.path);
    visit("calls", self.calls);
    visit("ranks", self.ranks);
    visit("seconds", self.seconds);
    visit("exclusive", self.exclusive);
    visit("computing", self.computing);
    visit("waiting", self.waiting);
    visit("lost_seconds", self.lost_seconds);
    visit("shortest_call", self.shortest_call);
    visit("longest_call", self.longest_call);
    visit("flops", self.flops);
    visit("bytes", self.bytes);
    visit("threads", self.threads);
    visit("thread_seconds", self.thread_seconds);
    visit("slowest_rank", self.slowest_rank);
    visit("slowest_host", self.slowest_host);
    visit("busiest_rank", self.busiest_rank);
    visit("busiest_host", self.busiest_host);
    visit("idlest_rank", self.idlest_rank);
    visit("serialised", self.serialised);
    visit("seconds_at_most", self.seconds_at_most);
    visit("marked_as_wait", self.marked_as_wait);
    visit("metrics", self.metrics);
  }
};

}  // namespace pintick

namespace pintick::records_detail {

Spread get_max_elapsed_seconds(const Region& region);

}  // namespace pintick::records_detail

namespace pintick {

// Whether a region is one of the profiler's, which are named after the MPI calls.
inline bool is_mpi_call(const std::string& region_name) { return region_name.starts_with("MPI_"); }

// One rank's whole run.
struct RankProfile {
  int rank = 0;
  std::string host{};
  double seconds = 0;
  double peak_bytes = 0;                  // Of resident memory.
  records_detail::RankMetrics metrics{};  // Additional values by name.
  std::optional<double> cpu_seconds{};    // Summed over its threads.
  std::optional<double> mpi_seconds{};    // Of the thread that is longest in MPI, listeners apart.
  std::optional<double> waiting_seconds{};  // The part of that which is known to be waiting.
  std::vector<double> resident_bytes{};     // At equal intervals over the run.
  std::optional<records_detail::SourceSite> growth_site{};
  std::vector<records_detail::ThreadPool> thread_pools{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("rank", self.rank);
    visit("host", self.host);
    visit("seconds", self.seconds);
    visit("cpu_seconds", self.cpu_seconds);
    visit("mpi_seconds", self.mpi_seconds);
    visit("waiting_seconds", self.waiting_seconds);
    visit("peak_bytes", self.peak_bytes);
    visit("metrics", self.metrics);
    visit("resident_bytes", self.resident_bytes);
    visit("growth_site", self.growth_site);
    visit("thread_pools", self.thread_pools);
  }
};

// What a report of regions says about the run as a whole.
struct Profile {
  Region run{};  // From the first region to the report, on every rank. Its path is empty.
  double overhead_seconds = 0;  // Our estimated cost, on the thread where it is highest.
  double overhead_per_call = 0;
  std::vector<RankProfile> ranks{};
  // The rest is filled in by `pintick run --profile`. Each list starts with its largest entry.
  records_detail::TimeSplit split{};  // The time of all cores, in parts that add up to it.
  Efficiency efficiency{};
  std::vector<LibraryTime> libraries{};
  std::vector<FunctionTime> functions{};
  std::vector<CallSite> call_sites{};
  std::vector<MessageSizes> message_sizes{};
  std::vector<Traffic> traffic{};
  std::vector<GemmShape> gemm{};
  std::vector<ParallelRegion> parallel_regions{};
  std::optional<double> startup_seconds{};   // To the end of MPI_Init, on the slowest rank.
  std::optional<double> shutdown_seconds{};  // From the start of MPI_Finalize, likewise.
  std::vector<records_detail::StackTime> stacks{};
  std::vector<records_detail::LineTime> lines{};
  std::vector<records_detail::LibraryCall> library_calls{};
  std::vector<records_detail::RankPosition> positions{};
  std::vector<records_detail::FileUse> files{};
  std::vector<records_detail::IoCall> io_calls{};
  std::vector<records_detail::ChargedTime> page_faults{};
  std::vector<records_detail::ChargedTime> locks{};
  std::vector<records_detail::ChargedTime> sleeps{};
  std::vector<records_detail::ChargedTime> startup{};
  std::vector<records_detail::ChargedTime> solvers{};
  std::vector<records_detail::HotLoop> loops{};
  std::vector<records_detail::FftShape> transforms{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("run", self.run);
    visit("overhead_seconds", self.overhead_seconds);
    visit("overhead_per_call", self.overhead_per_call);
    visit("startup_seconds", self.startup_seconds);
    visit("shutdown_seconds", self.shutdown_seconds);
    visit("ranks", self.ranks);
    visit("split", self.split);
    visit("efficiency", self.efficiency);
    visit("libraries", self.libraries);
    visit("functions", self.functions);
    visit("call_sites", self.call_sites);
    visit("message_sizes", self.message_sizes);
    visit("traffic", self.traffic);
    visit("gemm", self.gemm);
    visit("parallel_regions", self.parallel_regions);
    visit("stacks", self.stacks);
    visit("lines", self.lines);
    visit("library_calls", self.library_calls);
    visit("positions", self.positions);
    visit("files", self.files);
    visit("io_calls", self.io_calls);
    visit("page_faults", self.page_faults);
    visit("locks", self.locks);
    visit("sleeps", self.sleeps);
    visit("startup", self.startup);
    visit("solvers", self.solvers);
    visit("loops", self.loops);
    visit("transforms", self.transforms);
  }
};

}  // namespace pintick

namespace pintick::records_detail {

double core_seconds(const Profile& profile);

std::string format_gemm_size(const GemmShape& shape);

}  // namespace pintick::records_detail

namespace pintick {

// The memory of one host, and what its ranks took of it.
struct HostUsage {
  std::string host{};
  int ranks = 0;
  double peak_bytes = 0;  // Summed over the host's ranks, with what they share counted once.
  double available_bytes = 0;
  std::uint64_t major_faults = 0;
  std::optional<int> largest_rank{};
  double largest_rank_bytes = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("host", self.host);
    visit("ranks", self.ranks);
    visit("peak_bytes", self.peak_bytes);
    visit("available_bytes", self.available_bytes);
    visit("major_faults", self.major_faults);
    visit("largest_rank", self.largest_rank);
    visit("largest_rank_bytes", self.largest_rank_bytes);
  }
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/region.ipp"
#endif
