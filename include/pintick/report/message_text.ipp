#pragma once

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/profile_parts.hpp"
#include "pintick/report/fitted_table.hpp"
#include "pintick/report/function_names.hpp"
#include "pintick/report/message_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string format_share_cell(double part, double core_seconds) {
  return core_seconds > 0 ? text::format("%.1f%%", 100 * part / core_seconds) : "-";
}

PINTICK_INLINE std::string format_call_site_table(const Profile& profile, double core_seconds) {
  FittedTable table("MPI call, and its caller",
                    {"share", "calls", "transfer", "waiting", "not split"});
  for (std::size_t i = 0; is_row_shown(profile.call_sites, i, 10, core_seconds); ++i) {
    const CallSite& site = profile.call_sites[i];
    const double transfer = site.seconds - site.waiting_seconds - site.unsplit_seconds;
    table.add_whole(site.call + " in " + shorten_function_name(site.caller, 40, profile),
                    {format_share_cell(site.seconds, core_seconds), std::to_string(site.calls),
                     format_share_cell(transfer > 0 ? transfer : 0, core_seconds),
                     format_share_cell(site.waiting_seconds, core_seconds),
                     format_share_cell(site.unsplit_seconds, core_seconds)});
  }
  return table.str();
}

PINTICK_INLINE std::string format_message_size_table(const Profile& profile) {
  constexpr int rows = 10;
  FittedTable table("message size", {"calls", "bytes", "time"});
  double max_bytes = 1;
  for (int row = 0; row < rows; ++row) {
    const double min_bytes = row == 0 ? 0 : max_bytes;
    max_bytes *= row == 0 ? 64 : 16;
    MessageSizes sum;
    for (const MessageSizes& sizes : profile.message_sizes) {
      if (sizes.most_bytes <= min_bytes || sizes.most_bytes > max_bytes) continue;
      sum.calls += sizes.calls;
      sum.bytes += sizes.bytes;
      sum.seconds += sizes.seconds;
    }
    if (sum.calls == 0) continue;
    table.add("up to " + text::bytes(max_bytes),
              {std::to_string(sum.calls), text::bytes(sum.bytes), text::seconds(sum.seconds)});
  }
  return table.str();
}

PINTICK_INLINE std::string format_traffic_table(const Profile& profile) {
  constexpr std::size_t max_row_count = 5;
  FittedTable table("who sends most to whom", {"messages", "bytes"});
  for (std::size_t i = 0; i < profile.traffic.size() && i < max_row_count; ++i) {
    const Traffic& pair = profile.traffic[i];
    table.add(text::format("rank %d to %d", pair.from, pair.to),
              {std::to_string(pair.messages), text::bytes(pair.bytes)});
  }
  return table.str();
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
