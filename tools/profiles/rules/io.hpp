#pragma once

#include <map>
#include <set>

#include "profiles/rules/evidence.hpp"

namespace pintick::rules_detail {

// The I/O calls of one function, on any files.
struct FunctionIo {
  const records_detail::IoCall* longest = nullptr;
  std::set<std::string> paths;
  double calls = 0;
  double bytes = 0;
  double seconds = 0;
  double blocked_seconds = 0;
  double sync_seconds = 0;
  double open_seconds = 0;

  void add(const records_detail::IoCall& call) {
    if (longest == nullptr || call.seconds > longest->seconds) longest = &call;
    paths.insert(call.path);
    calls += static_cast<double>(call.calls);
    bytes += call.bytes;
    seconds += call.seconds;
    blocked_seconds += call.blocked_seconds;
    sync_seconds += call.call == "fsync" ? call.seconds : 0;
    open_seconds += call.call == "open" || call.call == "close" ? call.seconds : 0;
  }

  bool is_synchronising() const {
    return sync_seconds >= catalogue::IoWait::blocked_share * seconds;
  }
  bool is_small() const {
    return !is_synchronising() && calls >= catalogue::SmallIo::min_call_count &&
           bytes < catalogue::SmallIo::mean_bytes * calls;
  }

  std::string describe_files() const {
    return longest->path +
           (paths.size() > 1 ? " and " + text::count(paths.size() - 1, "other file") : "");
  }
};

inline bool is_standard_stream(const records_detail::IoCall& call) {
  return call.path.starts_with("(standard ");
}

inline std::string advise_on_small_io(const FunctionIo& io) {
  if (io.open_seconds > io.seconds / 2)
    return "Open the file once and keep it open, and use few large files.";
  if (io.longest->call == "read")
    return "Read whole arrays in one call, or through a buffered stream.";
  if (is_standard_stream(*io.longest))
    return "Print less, or write to a file of the program's own, without a flush after each line.";
  return std::string(
             "Write whole arrays in one call, and remove any flush after each record (std::endl, "
             "fflush, FLUSH).") +
         (io.blocked_seconds > io.seconds / 2 ? " These calls also block, as they do under O_SYNC."
                                              : "");
}

inline const char* advise_on_io_wait(const FunctionIo& io) {
  if (io.is_synchronising())
    return "Call fsync once, when the file is complete, instead of after each block.";
  if (is_standard_stream(*io.longest))
    return "Print less, or redirect the output to a file: its reader is slow.";
  return "Open the file without O_SYNC, use a faster file system, such as the host's scratch disk, "
         "or move less data.";
}

inline Findings diagnose_io(const Profile& profile) {
  using catalogue::IoWait;
  using catalogue::SmallIo;
  std::map<std::string, FunctionIo> functions;
  for (const records_detail::IoCall& call : profile.io_calls)
    functions[call.site.function].add(call);
  double queue_seconds = 0;
  for (const RankProfile& rank : profile.ranks)
    queue_seconds += rank.metrics.run_queue_seconds.value_or(0);
  const RankProfile& rank = find_highest_rank(profile, &records_detail::RankValues::io_seconds);
  const double all_seconds = sum_seconds(profile.io_calls);
  Findings findings;
  for (const bool is_small : {true, false}) {
    const FunctionIo* worst = nullptr;
    double seconds = 0;
    for (const auto& [name, io] : functions) {
      // A wait for a CPU is no wait for the file system.
      const bool is_waiting =
          io.is_synchronising() ||
          io.blocked_seconds - queue_seconds * io.seconds / records_detail::core_seconds(profile) >=
              IoWait::blocked_share * io.seconds;
      if (io.is_small() != is_small || (!is_small && !is_waiting)) continue;
      seconds += io.seconds;
      if (worst == nullptr || io.seconds > worst->seconds) worst = &io;
    }
    if (worst == nullptr) continue;
    const double rank_seconds = rank.metrics.io_seconds.value_or(0) * seconds / all_seconds;
    const double share = std::min(1.0, rank_seconds / profile.run.seconds.max);
    if (!is_significant<SmallIo>(share, rank_seconds)) continue;
    const records_detail::IoCall& call = *worst->longest;
    const std::string site = describe_site(call.site, profile);
    const std::string cost =
        tools::format("{} of the run{}", text::percent(share), describe_rank(rank, profile));
    if (is_small) {
      findings.append_range(raise_cause<SmallIo>(
          share,
          tools::format("{} makes {:.0f} calls of {} on average, most of the time to {} {}. Small "
                        "calls take {}.",
                        site, worst->calls, text::bytes(worst->bytes / worst->calls), call.call,
                        worst->describe_files(), cost),
          advise_on_small_io(*worst)));
      continue;
    }
    findings.append_range(with_lost_share(
        IoWait::warning_if(
            share >= SmallIo::warning_share,
            tools::format("{} waits for {} in {} of {} on {}. Such waits take {}.", site,
                          text::seconds(call.seconds), text::count(call.calls, "call"), call.call,
                          worst->describe_files(), cost),
            advise_on_io_wait(*worst)),
        share));
  }
  return findings;
}

}  // namespace pintick::rules_detail
