#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/region.hpp"

// The parts of a profile's text that are evidence for the causes of slow code.
namespace pintick::report_detail {

// "solve (solver.f90:12)", with the function's name shortened to `columns`.
std::string format_site(const records_detail::SourceSite& site, std::size_t columns,
                        const Profile& profile);

// "write in solve (solver.f90:12)".
std::string format_charge(const records_detail::ChargedTime& charge, const Profile& profile);

// "scalar", or "128-bit vectors of 256".
std::string format_loop_code(const records_detail::HotLoop& loop);

// "c2c 64x64", or "r2c 100, 8 at once".
std::string format_fft_shape(const records_detail::FftShape& shape);

// Each table starts with an empty line. `core_seconds` is the time of all cores.
std::string format_cause_tables(const Profile& profile, double core_seconds);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/cause_text.ipp"
#endif
