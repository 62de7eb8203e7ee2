#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "pintick/base/enum_names.hpp"
#include "pintick/base/table.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/profile_parts.hpp"
#include "pintick/report/cause_text.hpp"
#include "pintick/report/fitted_table.hpp"
#include "pintick/report/function_names.hpp"
#include "pintick/report/message_text.hpp"
#include "pintick/report/profile_text.hpp"
#include "pintick/report/stack_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

inline std::string format_time_split(const Profile& profile, double total_seconds) {
  constexpr double max_bar_width = 40;
  const double run = profile.run.seconds.max;
  std::string out = text::format(
      "%s on %s for %s\n", text::count(profile.ranks.size(), "rank").c_str(),
      text::count(static_cast<std::size_t>(run > 0 ? std::lround(total_seconds / run) : 0), "core")
          .c_str(),
      text::seconds(run).c_str());
  for (const records_detail::SplitPart& part : records_detail::split_parts) {
    const double seconds = (profile.split.*part.member).value_or(0);
    if (!(seconds >= 0.0005 * total_seconds)) continue;
    const auto bar = static_cast<std::size_t>(
        std::lround(std::min(seconds / total_seconds, 1.0) * max_bar_width));
    out += text::format("  %-26s %5.1f%%%s", part.label, 100 * seconds / total_seconds,
                        bar > 0 ? "  " : "") +
           std::string(bar, '#') + '\n';
  }
  return out;
}

inline std::string format_efficiency(const Efficiency& efficiency) {
  if (!efficiency.parallel) return {};
  std::vector<std::string> factors;
  const auto add = [&](const char* name, const std::optional<double>& factor) {
    if (factor) factors.push_back(text::format("%s %.0f%%", name, 100 * *factor));
  };
  add("load balance", efficiency.load_balance);
  add("communication", efficiency.communication);
  add("OpenMP", efficiency.openmp);
  add("main phase", efficiency.main_phase);
  return text::wrap(text::format("Parallel efficiency %.0f%% = ", 100 * *efficiency.parallel) +
                        text::join(factors, " x "),
                    "  ");
}

inline std::string format_library_table(const Profile& profile, double total_seconds) {
  FittedTable table("library", {"share", "time", "kind"});
  for (std::size_t i = 0; is_row_shown(profile.libraries, i, 8, total_seconds); ++i) {
    const LibraryTime& library = profile.libraries[i];
    table.add(library.name, {format_share_cell(library.seconds, total_seconds),
                             text::seconds(library.seconds), name(library.kind)});
  }
  return table.str();
}

inline std::string format_gemm_table(const Profile& profile, double total_seconds) {
  FittedTable table("matrix product (m x n x k)", {"time", "calls", "rate", "core's peak"});
  for (std::size_t i = 0; is_row_shown(profile.gemm, i, 6, total_seconds); ++i) {
    const GemmShape& shape = profile.gemm[i];
    table.add(shape.routine + ' ' + shape.trans + ' ' + records_detail::format_gemm_size(shape),
              {text::seconds(shape.seconds), std::to_string(shape.calls),
               text::quantity(shape.flops / shape.seconds, "flop/s"),
               shape.peak_seconds > 0 ? text::quantity(shape.flops / shape.peak_seconds, "flop/s")
                                      : "unknown"});
  }
  return table.str();
}

inline std::string format_parallel_region_table(const Profile& profile, double total_seconds) {
  FittedTable table("parallel region", {"share", "calls", "of which idle"});
  for (std::size_t i = 0; is_row_shown(profile.parallel_regions, i, 6, total_seconds); ++i) {
    const ParallelRegion& region = profile.parallel_regions[i];
    table.add_whole(shorten_function_name(region.name, 60, profile),
                    {format_share_cell(region.seconds, total_seconds), std::to_string(region.calls),
                     format_share_cell(region.idle_seconds, region.seconds)});
  }
  return table.str();
}

// All ranks of a small job. Of a large one, those that are highest or lowest in some column.
inline std::string format_rank_table(const std::vector<RankProfile>& ranks) {
  constexpr std::size_t max_full_table_ranks = 8;
  constexpr int columns = 5;
  const auto get_column_value = [&](std::size_t i, int column) {
    const RankProfile& rank = ranks[i];
    const double values[columns] = {rank.cpu_seconds.value_or(0), rank.mpi_seconds.value_or(0),
                                    rank.waiting_seconds.value_or(0),
                                    rank.metrics.run_queue_seconds.value_or(0), rank.peak_bytes};
    return values[column];
  };
  std::size_t extremes[2 * columns] = {};
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    for (int column = 0; column < columns; ++column) {
      if (get_column_value(i, column) < get_column_value(extremes[column], column))
        extremes[column] = i;
      if (get_column_value(i, column) > get_column_value(extremes[columns + column], column))
        extremes[columns + column] = i;
    }
  }
  const auto cell = [](const std::optional<double>& time) {
    return time ? text::seconds(*time) : "-";
  };
  FittedTable table(ranks.size() > max_full_table_ranks ? "rank (highest and lowest)" : "rank",
                    {"wall", "CPU", "in MPI", "waiting", "run queue", "peak memory"});
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    const RankProfile& rank = ranks[i];
    if (ranks.size() > max_full_table_ranks &&
        std::count(std::begin(extremes), std::end(extremes), i) == 0)
      continue;
    table.add(
        std::to_string(rank.rank) + ' ' + rank.host.substr(0, rank.host.find('.')),
        {text::seconds(rank.seconds), cell(rank.cpu_seconds), cell(rank.mpi_seconds),
         cell(rank.waiting_seconds), text::seconds(rank.metrics.run_queue_seconds.value_or(0)),
         format_memory_cell(rank.peak_bytes)});
  }
  return table.str();
}

PINTICK_INLINE std::string format_profile(const Profile& profile) {
  const double total_seconds = records_detail::core_seconds(profile);
  if (!(total_seconds > 0)) return {};
  std::string out = format_positions(profile);
  if (!out.empty()) out = "Last seen:\n" + out + '\n';
  out += format_time_split(profile, total_seconds) + format_efficiency(profile.efficiency);
  for (const std::string& table :
       {format_hot_path(profile, total_seconds), format_function_table(profile, total_seconds),
        format_library_call_table(profile, total_seconds),
        format_line_table(profile, total_seconds), format_call_site_table(profile, total_seconds),
        format_library_table(profile, total_seconds), format_gemm_table(profile, total_seconds)}) {
    if (!table.empty()) out += '\n' + table;
  }
  out += format_cause_tables(profile, total_seconds);
  for (const std::string& table :
       {format_parallel_region_table(profile, total_seconds), format_message_size_table(profile),
        format_traffic_table(profile), format_rank_table(profile.ranks)}) {
    if (!table.empty()) out += '\n' + table;
  }
  return out;
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
