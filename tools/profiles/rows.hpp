#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "pintick/records/region.hpp"
#include "profiles/gemm_class.hpp"
#include "profiles/stack_tree.hpp"

// Adds up the lists of a profile, over samples or over ranks.
namespace pintick::tools {

using records_detail::ChargedTime;
using records_detail::FftShape;
using records_detail::FileUse;
using records_detail::HotLoop;
using records_detail::IoCall;
using records_detail::LibraryCall;
using records_detail::LineTime;
using records_detail::SourceSite;

// The ThreadPool of a rank's first thread, and of its child processes' first threads.
inline constexpr const char* first_thread_pool = "(main)";

// The rank's metric for the CPU time of its monitor in the main phase.
inline constexpr const char* monitor_metric = "monitor_seconds";

// The callees in the list of locks that stand for contended atomic instructions.
inline constexpr const char* shared_atomic_name = "(atomic update)";
inline constexpr const char* false_sharing_name = "(false sharing)";

inline std::string key_of(const LibraryTime& row) { return row.name; }
inline void add_row(LibraryTime& sum, const LibraryTime& row) { sum.seconds += row.seconds; }

inline std::string key_of(const FunctionTime& row) {
  return row.name + '\n' + row.library + '\n' + row.region;
}
inline void add_row(FunctionTime& sum, const FunctionTime& row) { sum.seconds += row.seconds; }

inline std::string key_of(const CallSite& row) { return row.call + '\n' + row.caller; }
inline void add_row(CallSite& sum, const CallSite& row) {
  sum.calls += row.calls;
  sum.seconds += row.seconds;
  sum.waiting_seconds += row.waiting_seconds;
  sum.unsplit_seconds += row.unsplit_seconds;
  sum.bytes += row.bytes;
}

inline std::string key_of(const MessageSizes& row) {
  return row.call + '\n' + std::to_string(row.most_bytes);
}
inline void add_row(MessageSizes& sum, const MessageSizes& row) {
  sum.calls += row.calls;
  sum.bytes += row.bytes;
  sum.seconds += row.seconds;
}

inline std::string key_of(const GemmShape& row) {
  std::string key = row.routine + row.trans + row.library;
  for (const std::int64_t size : {row.m, row.n, row.k})
    key += static_cast<char>(
        dimension_class(static_cast<int>(std::clamp<std::int64_t>(size, 1, INT32_MAX))));
  return key;
}
inline void add_row(GemmShape& sum, const GemmShape& row) {
  // A rank that multiplies little has not measured its peak, and is given the others'.
  const double measured_flops =
      (sum.peak_seconds > 0 ? sum.flops : 0) + (row.peak_seconds > 0 ? row.flops : 0);
  sum.calls += row.calls;
  sum.seconds += row.seconds;
  sum.flops += row.flops;
  const double stretch = measured_flops > 0 ? sum.flops / measured_flops : 0;
  sum.peak_seconds = stretch * (sum.peak_seconds + row.peak_seconds);
  sum.allowed_seconds = stretch * (sum.allowed_seconds + row.allowed_seconds);
}

inline std::string key_of(const ParallelRegion& row) { return row.name + '\n' + row.library; }
inline void add_row(ParallelRegion& sum, const ParallelRegion& row) {
  sum.calls += row.calls;
  sum.waits += row.waits;
  sum.seconds += row.seconds;
  sum.idle_seconds += row.idle_seconds;
}

inline std::string key_of(const LineTime& row) {
  return row.file + '\n' + std::to_string(row.line) + '\n' + row.function;
}
inline void add_row(LineTime& sum, const LineTime& row) { sum.seconds += row.seconds; }

inline std::string key_of(const LibraryCall& row) {
  return row.callee + '\n' + row.caller + '\n' + row.wrapper;
}
inline void add_row(LibraryCall& sum, const LibraryCall& row) { sum.seconds += row.seconds; }

inline std::string key_of(const SourceSite& site) {
  return site.function + '\n' + site.file + '\n' + std::to_string(site.line) + '\n';
}

inline std::string key_of(const FileUse& row) { return row.path; }
inline void add_row(FileUse& sum, const FileUse& row) {
  sum.read_bytes += row.read_bytes;
  sum.write_bytes += row.write_bytes;
  sum.calls += row.calls;
  sum.seconds += row.seconds;
}

inline std::string key_of(const IoCall& row) { return key_of(row.site) + row.call + row.path; }
inline void add_row(IoCall& sum, const IoCall& row) {
  sum.calls += row.calls;
  sum.bytes += row.bytes;
  sum.seconds += row.seconds;
  sum.blocked_seconds += row.blocked_seconds;
}

inline std::string key_of(const ChargedTime& row) { return key_of(row.site) + row.callee; }
inline void add_row(ChargedTime& sum, const ChargedTime& row) {
  sum.seconds += row.seconds;
  sum.count += row.count;
}

inline std::string key_of(const HotLoop& row) {
  return key_of(row.site) + name(row.code) + std::to_string(row.vector_bits);
}
// The copy of the loop that took longest stands for all.
inline void add_row(HotLoop& sum, const HotLoop& row) {
  const double seconds = sum.seconds + row.seconds;
  if (row.seconds > sum.seconds) sum = row;
  sum.seconds = seconds;
}

inline std::string key_of(const FftShape& row) {
  std::string key = key_of(row.site) + row.kind + std::to_string(row.batch);
  for (const std::int64_t length : row.lengths) key += ' ' + std::to_string(length);
  return key;
}
inline void add_row(FftShape& sum, const FftShape& row) {
  sum.calls += row.calls;
  sum.seconds += row.seconds;
  sum.flops += row.flops;
}

// The indices of `values`, from the largest value down. NaN counts as 0.
std::vector<std::size_t> order_by_value(const std::vector<double>& values);

// Adds up the rows that have one key.
template <class Row>
class RowSums {
 public:
  void add(const Row& row) {
    const auto [known, is_new] = index_.emplace(key_of(row), rows_.size());
    is_new ? rows_.push_back(row) : add_row(rows_[known->second], row);
  }
  void add_all(const std::vector<Row>& rows) {
    for (const Row& row : rows) add(row);
  }

  std::vector<Row> list_longest(std::size_t max_count) const {
    std::vector<double> seconds;
    for (const Row& row : rows_) seconds.push_back(row.seconds);
    std::vector<Row> rows;
    for (const std::size_t index : order_by_value(seconds)) {
      if (rows.size() < max_count) rows.push_back(rows_[index]);
    }
    return rows;
  }

 private:
  std::map<std::string, std::size_t> index_;
  std::vector<Row> rows_;
};

// Far more than are reported, so that a row which is small on every rank keeps its sum.
inline constexpr std::size_t max_merged_rows = 2000;
inline constexpr std::size_t max_reported_rows = 300;
inline constexpr std::size_t max_reported_stack_nodes = 5000;

struct ProfileLists {
  RowSums<LibraryTime> libraries;
  RowSums<FunctionTime> functions;
  std::map<std::string, double> total_seconds;  // By make_function_key.
  RowSums<CallSite> call_sites;
  RowSums<MessageSizes> message_sizes;
  RowSums<GemmShape> gemm;
  RowSums<ParallelRegion> parallel_regions;
  RowSums<LineTime> lines;
  RowSums<LibraryCall> library_calls;
  RowSums<FileUse> files;
  RowSums<IoCall> io_calls;
  RowSums<ChargedTime> page_faults;
  RowSums<ChargedTime> locks;
  RowSums<ChargedTime> sleeps;
  RowSums<ChargedTime> startup;
  RowSums<ChargedTime> solvers;
  RowSums<HotLoop> loops;
  RowSums<FftShape> transforms;
  StackTree stacks;

  static std::string make_function_key(const std::string& name, const std::string& library) {
    return name + '\n' + library;
  }

  void add(const Profile& profile);

  // Sets the lists of `profile` to the longest rows. Functions are kept by either of their times.
  void store(Profile& profile, std::size_t max_row_count, std::size_t max_stack_node_count) const;
};

void sort_by_bytes(std::vector<Traffic>& traffic);

}  // namespace pintick::tools
