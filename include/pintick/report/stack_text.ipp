#pragma once

#include <algorithm>
#include <cstddef>
#include <map>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/fitted_table.hpp"
#include "pintick/report/function_names.hpp"
#include "pintick/report/message_text.hpp"
#include "pintick/report/stack_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

// The callee of `path` with the most time, which is 0 if there is none.
inline FunctionTime find_hottest_callee(const Profile& profile,
                                        const std::vector<std::string>& path) {
  std::map<std::string, double> callees;
  FunctionTime hottest;
  for (const records_detail::StackTime& stack : profile.stacks) {
    if (stack.frames.size() <= path.size() ||
        !std::equal(path.begin(), path.end(), stack.frames.begin())) {
      continue;
    }
    const std::string& callee = stack.frames[path.size()];
    const double seconds = callees[callee] += stack.seconds;
    if (seconds > hottest.seconds) hottest = {callee, "", "", seconds};
  }
  return hottest;
}

PINTICK_INLINE std::string format_hot_path(const Profile& profile, double core_seconds) {
  constexpr double min_share = 0.05;
  constexpr std::size_t max_depth = 256;
  // A frame that passes on all but this share of the run is left out of a long path.
  constexpr double min_step_share = 0.01;
  constexpr std::size_t short_path_length = 12;
  std::vector<std::string> path;
  std::vector<double> seconds;
  while (path.size() < max_depth) {
    const FunctionTime callee = find_hottest_callee(profile, path);
    if (!(callee.seconds >= min_share * core_seconds)) break;
    path.push_back(callee.name);
    seconds.push_back(callee.seconds);
  }
  FittedTable table("hot path, with callees", {"share", "time"});
  std::size_t skipped_count = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (path.size() > short_path_length && i > 0 && i + 1 < path.size() &&
        seconds[i] - seconds[i + 1] < min_step_share * core_seconds) {
      ++skipped_count;
      continue;
    }
    table.add_whole((i == 0               ? ""
                     : skipped_count == 0 ? "> "
                                          : "> ... > ") +
                        shorten_function_name(path[i], 70, profile),
                    {format_share_cell(seconds[i], core_seconds), text::seconds(seconds[i])});
    skipped_count = 0;
  }
  return table.str();
}

PINTICK_INLINE std::string format_function_table(const Profile& profile, double core_seconds) {
  FittedTable table("function", {"share", "time", "with callees", "library"});
  for (std::size_t i = 0; is_row_shown(profile.functions, i, 10, core_seconds); ++i) {
    const FunctionTime& function = profile.functions[i];
    table.add_whole(
        shorten_function_name(function.name, 44, profile) +
            (function.region.empty() ? "" : " in " + truncate_name(function.region, 24)),
        {format_share_cell(function.seconds, core_seconds), text::seconds(function.seconds),
         function.total_seconds ? format_share_cell(*function.total_seconds, core_seconds) : "-",
         truncate_name(function.library, 22)});
  }
  return table.str();
}

PINTICK_INLINE std::string format_library_call_table(const Profile& profile, double core_seconds) {
  FittedTable table("library or kernel, and its caller", {"share", "time"});
  for (std::size_t i = 0; is_row_shown(profile.library_calls, i, 10, core_seconds); ++i) {
    const records_detail::LibraryCall& call = profile.library_calls[i];
    const auto shorten = [&](const std::string& name) {
      return shorten_function_name(name, 40, profile);
    };
    table.add_whole(shorten(call.callee) + " in " + shorten(call.caller) +
                        (call.wrapper.empty() ? "" : ", through " + shorten(call.wrapper)),
                    {format_share_cell(call.seconds, core_seconds), text::seconds(call.seconds)});
  }
  return table.str();
}

PINTICK_INLINE std::string format_line_table(const Profile& profile, double core_seconds) {
  FittedTable table("source line", {"share", "time"});
  for (std::size_t i = 0; is_row_shown(profile.lines, i, 8, core_seconds); ++i) {
    const records_detail::LineTime& line = profile.lines[i];
    table.add_whole(line.file.substr(line.file.rfind('/') + 1) + ':' + std::to_string(line.line) +
                        " in " + shorten_function_name(line.function, 56, profile),
                    {format_share_cell(line.seconds, core_seconds), text::seconds(line.seconds)});
  }
  return table.str();
}

PINTICK_INLINE std::string format_rank_list(const std::vector<int>& ranks) {
  return (ranks.size() == 1 ? "rank " : "ranks ") + CpuSet(ranks).str();
}

PINTICK_INLINE std::string format_positions(const Profile& profile) {
  constexpr std::size_t max_group_count = 12;
  constexpr std::size_t max_frame_count = 12;
  const std::size_t group_count = profile.positions.size();
  std::string out;
  for (std::size_t i = 0; i < group_count; ++i) {
    // The largest groups come first, and the smallest hold the odd ranks.
    if (i >= max_group_count / 2 && i + max_group_count / 2 < group_count) {
      if (i == max_group_count / 2)
        out += "(" + text::count(group_count - max_group_count, "more group") + " in the JSON)\n";
      continue;
    }
    const records_detail::RankPosition& position = profile.positions[i];
    out += format_rank_list(position.ranks) + ": " +
           text::printable(position.call.empty() ? position.state : "in " + position.call) +
           " for " + text::seconds(position.seconds) + '\n';
    const std::size_t depth = position.frames.size();
    for (std::size_t shown = 0; shown < std::min(depth, max_frame_count); ++shown)
      out += "    " + shorten_function_name(position.frames[depth - 1 - shown], 96, profile) + '\n';
    if (depth > max_frame_count)
      out += "    (" + text::count(depth - max_frame_count, "more frame") + ")\n";
  }
  return out;
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
