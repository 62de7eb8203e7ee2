#pragma once

#include <cstdint>
#include <optional>

#include "pintick/base/enum_names.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/profile_parts.hpp"
#include "pintick/records/region.hpp"
#include "pintick/report/cause_text.hpp"
#include "pintick/report/csv_row.hpp"
#include "pintick/report/profile_rows.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string format_profile_rows(const Report& report) {
  std::string out;
  if (!report.profile || report.profile->split.empty()) return out;
  const Profile& profile = *report.profile;
  const auto counted = [&](const char* record, const std::string& name, const std::string& label,
                           std::uint64_t calls, const char* unit, double value,
                           const std::string& details) {
    CsvRow{record, name, label, "calls", static_cast<double>(calls), unit, value, {}, {}, details}
        .append_to(out);
  };
  for (const auto& part : profile.split)
    CsvRow{"split", part.name, "", "", {}, "s", part.value}.append_to(out);
  const auto factor = [&](const char* name, const std::optional<double>& value) {
    if (value) CsvRow{"efficiency", name, "", "", {}, "", value}.append_to(out);
  };
  Efficiency::fields(profile.efficiency, factor);
  for (const LibraryTime& library : profile.libraries)
    CsvRow{"library", library.name, name(library.kind), "", {}, "s", library.seconds}.append_to(
        out);
  for (const FunctionTime& f : profile.functions) {
    const std::string details =
        "region=" + f.region +
        (f.total_seconds ? "; total_seconds=" + text::exact(*f.total_seconds) : "");
    CsvRow{"function", f.name, f.library, "", {}, "s", f.seconds, {}, {}, details}.append_to(out);
  }
  for (const records_detail::LibraryCall& call : profile.library_calls)
    CsvRow{"library_call", call.callee, call.caller, "", {}, "s", call.seconds}.append_to(out);
  for (const records_detail::LineTime& line : profile.lines) {
    CsvRow{"line",      line.file + ':' + std::to_string(line.line), line.function, "", {}, "s",
           line.seconds}
        .append_to(out);
  }
  for (const CallSite& site : profile.call_sites) {
    counted("call_site", site.call, site.caller, site.calls, "s", site.seconds,
            "waiting_seconds=" + text::exact(site.waiting_seconds) +
                "; unsplit_seconds=" + text::exact(site.unsplit_seconds));
  }
  for (const GemmShape& shape : profile.gemm) {
    counted("gemm", shape.routine, shape.trans + ' ' + records_detail::format_gemm_size(shape),
            shape.calls, "s", shape.seconds, "flops=" + text::exact(shape.flops));
  }
  for (const records_detail::FftShape& shape : profile.transforms) {
    counted("transform", format_fft_shape(shape), shape.site.function, shape.calls, "s",
            shape.seconds, "flops=" + text::exact(shape.flops));
  }
  for (const records_detail::FileUse& file : profile.files) {
    counted("file", file.path, "", file.calls, "s", file.seconds,
            "read_bytes=" + text::exact(file.read_bytes) +
                "; write_bytes=" + text::exact(file.write_bytes));
  }
  for (const Traffic& pair : profile.traffic) {
    counted("traffic", std::to_string(pair.from), std::to_string(pair.to), pair.messages, "B",
            pair.bytes, "");
  }
  return out;
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
