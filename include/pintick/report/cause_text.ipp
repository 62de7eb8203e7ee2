#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/cause_text.hpp"
#include "pintick/report/fitted_table.hpp"
#include "pintick/report/function_names.hpp"
#include "pintick/report/message_text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string format_site(const records_detail::SourceSite& site, std::size_t columns,
                                       const Profile& profile) {
  const std::string function = shorten_function_name(site.function, columns, profile);
  if (site.line <= 0) return function;
  return text::format("%s (%s:%d)", function.c_str(),
                      site.file.c_str() + (site.file.rfind('/') + 1), site.line);
}

PINTICK_INLINE std::string format_charge(const records_detail::ChargedTime& charge,
                                         const Profile& profile) {
  const std::string site = format_site(charge.site, 40, profile);
  if (charge.callee.empty()) return site;
  return shorten_function_name(charge.callee, 40, profile) + " in " + site;
}

PINTICK_INLINE std::string format_loop_code(const records_detail::HotLoop& loop) {
  using records_detail::LoopCode;
  switch (loop.code) {
    case LoopCode::unoptimised:
      return "unoptimised";
    case LoopCode::scalar:
      return "scalar";
    case LoopCode::reduction:
      return "scalar sum";
    case LoopCode::recurrence:
      return "scalar recurrence";
    case LoopCode::vector:
      return text::format("%d-bit vectors of %d", loop.vector_bits, loop.cpu_vector_bits);
    case LoopCode::other:
      break;
  }
  return "integer or other";
}

PINTICK_INLINE std::string format_fft_shape(const records_detail::FftShape& shape) {
  std::string out = shape.kind;
  for (std::size_t i = 0; i < shape.lengths.size(); ++i)
    out += (i == 0 ? ' ' : 'x') + std::to_string(shape.lengths[i]);
  return shape.batch > 1 ? out + ", " + std::to_string(shape.batch) + " at once" : out;
}

inline constexpr std::size_t max_cause_row_count = 6;

inline std::string format_charge_table(const char* title,
                                       const std::vector<records_detail::ChargedTime>& charges,
                                       const Profile& profile, double core_seconds) {
  FittedTable table(title, {"share", "time"});
  for (std::size_t i = 0; is_row_shown(charges, i, max_cause_row_count, core_seconds); ++i) {
    const records_detail::ChargedTime& charge = charges[i];
    table.add_whole(
        format_charge(charge, profile) +
            (charge.count > 0 ? text::format(", %.0f faults", charge.count) : ""),
        {format_share_cell(charge.seconds, core_seconds), text::seconds(charge.seconds)});
  }
  return table.str();
}

inline std::string format_loop_table(const Profile& profile, double core_seconds) {
  FittedTable table("hot loop", {"share", "code", "streams through"});
  for (std::size_t i = 0; is_row_shown(profile.loops, i, max_cause_row_count, core_seconds); ++i) {
    const records_detail::HotLoop& loop = profile.loops[i];
    table.add_whole(format_site(loop.site, 40, profile),
                    {format_share_cell(loop.seconds, core_seconds), format_loop_code(loop),
                     loop.footprint_bytes > 0 ? text::bytes(loop.footprint_bytes) : "-"});
  }
  return table.str();
}

inline std::string format_transform_table(const Profile& profile, double core_seconds) {
  FittedTable table("Fourier transform, and its caller", {"time", "calls", "rate"});
  for (std::size_t i = 0; is_row_shown(profile.transforms, i, max_cause_row_count, core_seconds);
       ++i) {
    const records_detail::FftShape& shape = profile.transforms[i];
    table.add_whole(format_fft_shape(shape) + " in " + format_site(shape.site, 40, profile),
                    {text::seconds(shape.seconds), std::to_string(shape.calls),
                     text::quantity(shape.flops / shape.seconds, "flop/s")});
  }
  return table.str();
}

inline std::string format_file_table(const Profile& profile, double core_seconds) {
  FittedTable table("file", {"share", "time", "calls", "read", "written"});
  for (std::size_t i = 0; is_row_shown(profile.files, i, max_cause_row_count, core_seconds); ++i) {
    const records_detail::FileUse& file = profile.files[i];
    table.add_whole(file.path, {format_share_cell(file.seconds, core_seconds),
                                text::seconds(file.seconds), std::to_string(file.calls),
                                text::bytes(file.read_bytes), text::bytes(file.write_bytes)});
  }
  return table.str();
}

inline std::string format_io_call_table(const Profile& profile, double core_seconds) {
  FittedTable table("I/O call, file and caller", {"share", "calls", "bytes", "blocked"});
  for (std::size_t i = 0; is_row_shown(profile.io_calls, i, max_cause_row_count, core_seconds);
       ++i) {
    const records_detail::IoCall& call = profile.io_calls[i];
    table.add_whole(call.call + ' ' +
                        call.path.substr(call.path.ends_with('*') ? 0 : call.path.rfind('/') + 1) +
                        " in " + format_site(call.site, 40, profile),
                    {format_share_cell(call.seconds, core_seconds), std::to_string(call.calls),
                     text::bytes(call.bytes), text::seconds(call.blocked_seconds)});
  }
  return table.str();
}

// Of the rank with the highest peak.
inline std::string format_memory_table(const Profile& profile) {
  const RankProfile* largest = nullptr;
  for (const RankProfile& rank : profile.ranks) {
    if (largest == nullptr || rank.peak_bytes > largest->peak_bytes) largest = &rank;
  }
  if (largest == nullptr || largest->resident_bytes.size() < 5) return {};
  const auto format_cell = [&](std::size_t fifths) {
    return text::bytes(largest->resident_bytes[fifths * largest->resident_bytes.size() / 5 - 1]);
  };
  FittedTable table("memory over the run", {"at 20%", "40%", "60%", "80%", "the end"});
  table.add("rank " + std::to_string(largest->rank),
            {format_cell(1), format_cell(2), format_cell(3), format_cell(4), format_cell(5)});
  return table.str();
}

PINTICK_INLINE std::string format_cause_tables(const Profile& profile, double core_seconds) {
  std::string out;
  const auto append = [&](const std::string& table) { out += table.empty() ? "" : '\n' + table; };
  const auto append_charges = [&](const char* title,
                                  const std::vector<records_detail::ChargedTime>& charges) {
    append(format_charge_table(title, charges, profile, core_seconds));
  };
  append(format_transform_table(profile, core_seconds));
  append_charges("solver, with callees", profile.solvers);
  append(format_loop_table(profile, core_seconds));
  append(format_file_table(profile, core_seconds));
  append(format_io_call_table(profile, core_seconds));
  append_charges("page faults", profile.page_faults);
  append_charges("contended lock", profile.locks);
  append_charges("asleep", profile.sleeps);
  append_charges("start-up", profile.startup);
  append(format_memory_table(profile));
  return out;
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
