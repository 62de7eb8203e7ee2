#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/region.hpp"
#include "pintick/report/fitted_table.hpp"
#include "pintick/report/region_table.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

// The longest regions, in their order. No parent is shorter than its child on the same rank.
inline std::vector<const Region*> select_longest_regions(const std::vector<Region>& regions) {
  constexpr std::size_t max_row_count = 200;
  std::vector<double> times;
  for (const Region& region : regions) times.push_back(region.seconds.max);
  std::sort(times.begin(), times.end());
  const bool all = times.size() <= max_row_count;
  const double min_seconds = all ? 0 : times[times.size() - max_row_count];
  std::size_t ties = max_row_count;
  for (const double time : times) ties -= !all && time > min_seconds ? 1 : 0;

  std::vector<const Region*> shown;
  for (const Region& region : regions) {
    if (!all &&
        (region.seconds.max < min_seconds || (region.seconds.max == min_seconds && ties == 0)))
      continue;
    ties -= region.seconds.max == min_seconds ? 1 : 0;
    shown.push_back(&region);
  }
  return shown;
}

inline std::string format_tree_label(const Region& region, int ranks) {
  if (region.path.empty()) return "(all)";
  const std::string name = std::string(2 * std::min<std::size_t>(region.path.size() - 1, 15), ' ') +
                           truncate_name(region.path.back(), 48);
  return region.ranks < ranks ? name + text::format(" (%d of %d ranks)", region.ranks, ranks)
                              : name;
}

inline std::string format_call_count(double calls) {
  return text::format(calls >= 1e10                                ? "%.3g"
                      : calls == std::floor(calls) || calls >= 100 ? "%.0f"
                                                                   : "%.1f",
                      calls);
}

// An inclusive time, marked if it is only the slowest thread's.
inline std::string format_total_cell(const Region& region, double seconds) {
  return (region.seconds_at_most ? ">" : "") + text::seconds(seconds);
}

// The self time of regions[index], marked if uncertain totals affect over a quarter of it.
inline std::string format_self_cell(const std::vector<const Region*>& regions, std::size_t index) {
  const auto get_uncertainty = [](const Region* region) {
    return records_detail::get_max_elapsed_seconds(*region).mean - region->seconds.mean;
  };
  const Region* region = regions[index];
  const std::size_t depth = region->path.size();
  double uncertainty = get_uncertainty(region);
  for (std::size_t i = index + 1; i < regions.size() && regions[i]->path.size() > depth; ++i) {
    if (regions[i]->path.size() == depth + 1) uncertainty += get_uncertainty(regions[i]);
  }
  return (uncertainty > region->exclusive.mean / 4 ? "~" : "") +
         text::seconds(region->exclusive.mean);
}

// Both ends of the range, where the elapsed time is uncertain.
inline std::string format_rate_cell(const Region& region, double amount, const std::string& unit) {
  if (region.seconds.max <= 0) return "-";
  const double longest = records_detail::get_max_elapsed_seconds(region).max;
  return (longest > region.seconds.max ? text::quantity(amount / longest, unit) + " to " : "") +
         text::quantity(amount / region.seconds.max, unit);
}

inline std::string format_single_rank_table(const std::vector<const Region*>& regions) {
  FittedTable table("region", {"calls", "total", "self", "shortest", "longest", "threads"});
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const Region* region = regions[i];
    table.add(format_tree_label(*region, 1),
              {format_call_count(static_cast<double>(region->calls)),
               format_total_cell(*region, region->seconds.max), format_self_cell(regions, i),
               text::seconds(region->shortest_call), text::seconds(region->longest_call),
               std::to_string(region->threads)});
  }
  return table.str();
}

inline std::string format_multi_rank_table(const std::vector<const Region*>& regions, int ranks) {
  FittedTable table("region", {"calls/rank", "min", "mean", "max", "self", "lost", "slowest rank"});
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const Region* region = regions[i];
    const Spread& time = region->seconds;
    const std::string& host = region->slowest_host;
    table.add(format_tree_label(*region, ranks),
              {format_call_count(static_cast<double>(region->calls) / std::max(1, region->ranks)),
               format_total_cell(*region, time.min), format_total_cell(*region, time.mean),
               format_total_cell(*region, time.max), format_self_cell(regions, i),
               text::seconds(time.max - time.mean),
               std::to_string(region->slowest_rank) + ' ' +
                   truncate_name(host.substr(0, host.find('.')), 14)});
  }
  return table.str();
}

inline std::string format_work_table(const std::vector<const Region*>& regions) {
  FittedTable table("region (summed over ranks)", {"amount", "rate"});
  for (const Region* region : regions) {
    const std::string name = text::join(region->path, "/");
    if (region->flops > 0) {
      table.add(name, {text::format("%.3g FLOP", region->flops),
                       format_rate_cell(*region, region->flops, "flop/s")});
    }
    if (region->bytes > 0) {
      // A call that only starts a transfer has no rate.
      const bool starts = !region->path.empty() && text::starts_with(region->path.back(), "MPI_I");
      table.add(name, {text::bytes(region->bytes),
                       starts ? "-" : format_rate_cell(*region, region->bytes, "B/s")});
    }
  }
  return table.str();
}

inline std::string format_waiting_table(const std::vector<const Region*>& regions) {
  FittedTable table("mean of the ranks", {"waiting", "transfer"});
  for (const Region* region : regions) {
    if (!region->waiting || region->path.empty() || !is_mpi_call(region->path.back())) continue;
    table.add(text::join(region->path, "/"),
              {text::seconds(region->waiting->mean),
               text::seconds(region->seconds.mean - region->waiting->mean)});
  }
  return table.str();
}

// The hosts with the highest peaks, and the one with the most faults.
inline std::string format_host_table(const std::vector<HostUsage>& hosts) {
  constexpr std::size_t max_row_count = 8;
  std::vector<double> peaks;
  const HostUsage* faulting = hosts.data();
  for (const HostUsage& host : hosts) {
    peaks.push_back(host.peak_bytes);
    if (host.major_faults > faulting->major_faults) faulting = &host;
  }
  std::sort(peaks.begin(), peaks.end());
  if (hosts.empty() || peaks.back() == 0) return {};
  const double min_seconds = peaks[peaks.size() - std::min(peaks.size(), max_row_count)];

  FittedTable table("host", {"ranks", "peak memory", "largest rank", "available", "major faults"});
  std::size_t rows = 0;
  for (const HostUsage& host : hosts) {
    const bool high =
        host.peak_bytes > min_seconds || (host.peak_bytes == min_seconds && rows < max_row_count);
    if (!high && &host != faulting) continue;
    ++rows;
    table.add(host.host,
              {std::to_string(host.ranks), format_memory_cell(host.peak_bytes),
               host.largest_rank ? text::format("%d: %s", *host.largest_rank,
                                                format_memory_cell(host.largest_rank_bytes).c_str())
                                 : "-",
               format_memory_cell(host.available_bytes), std::to_string(host.major_faults)});
  }
  return table.str() + (rows < hosts.size()
                            ? "... and " + text::count(hosts.size() - rows, "more host") + '\n'
                            : "");
}

inline std::string format_profile_summary(const Profile& profile) {
  const Region& run = profile.run;
  const auto share = [&](double part) {
    return text::percent(part > 0 ? part / run.seconds.mean : 0);
  };
  std::string out = text::count(static_cast<std::size_t>(run.ranks), "rank");
  const auto add = [&](const char* before, const std::string& value, const char* after) {
    out.append(before).append(value).append(after);
  };
  add(" for ", text::seconds(run.seconds.max), "");
  const double in_mpi = run.seconds.mean - run.computing.mean;
  if (in_mpi > 0) add(": ", share(run.computing.mean), " computing");
  if (in_mpi > 0 && run.waiting) {
    add(", ", share(in_mpi - run.waiting->mean), " communicating");
    add(", ", share(run.waiting->mean), " waiting for late ranks");
  } else if (in_mpi > 0) {
    add(", ", share(in_mpi), " communicating or waiting");
  }
  double cpu = 0;
  for (const RankProfile& rank : profile.ranks) cpu += rank.cpu_seconds.value_or(0);
  if (cpu > 0)
    add(". CPU time: ", text::seconds(cpu / static_cast<double>(profile.ranks.size())),
        run.ranks > 1 ? " a rank" : "");
  add(". Timing overhead: about ", text::seconds(profile.overhead_seconds), "");
  add(" (", share(profile.overhead_seconds), ").");
  return text::wrap(out, "  ");
}

PINTICK_INLINE std::string format_regions(const Report& report) {
  if (report.regions.empty() && !report.profile) return {};
  int ranks = report.profile ? report.profile->run.ranks : 1;
  for (const Region& region : report.regions) ranks = std::max(ranks, region.ranks);
  const std::vector<const Region*> shown = select_longest_regions(report.regions);
  std::string tree =
      ranks == 1 ? format_single_rank_table(shown) : format_multi_rank_table(shown, ranks);
  if (shown.size() < report.regions.size()) {
    tree += "... and " + text::count(report.regions.size() - shown.size(), "shorter region") +
            ", which JSON and CSV have\n";
  }
  bool any_uncertain = false;
  for (const Region* region : shown) any_uncertain = any_uncertain || region->seconds_at_most;
  if (any_uncertain) {
    tree +=
        "> the slowest thread's time; the threads were not seen inside together  ~ depends on such "
        "a time\n";
  }
  // The profiler's own tables say more of both.
  const bool profiled = report.profile && !report.profile->split.empty();
  std::string out = report.profile && !profiled ? format_profile_summary(*report.profile) : "";
  for (const std::string& part : {tree, profiled ? "" : format_waiting_table(shown),
                                  format_work_table(shown), format_host_table(report.hosts)}) {
    if (!part.empty()) out += (out.empty() ? "" : "\n") + part;
  }
  return out;
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
