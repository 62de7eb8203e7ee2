#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>

#include "pintick/base/error.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::text {

PINTICK_INLINE std::string rounded(double value) {
  const double magnitude = std::fabs(value);
  if (!base_detail::is_finite(value)) return "-";
  if (magnitude != 0 && (magnitude < 0.1 || magnitude >= 1e9)) return format("%.3g", value);
  if (magnitude == 0 || magnitude >= 99.95) return format("%.0f", value);
  return format(magnitude >= 9.995 ? "%.1f" : magnitude >= 0.9995 ? "%.2f" : "%.3f", value);
}

PINTICK_INLINE std::string exact(double value) {
  char buffer[32];
  const auto write_digits = [&](int precision) {
    return std::string(buffer, std::to_chars(buffer, buffer + sizeof buffer, value,
                                             std::chars_format::general, precision)
                                   .ptr);
  };
  const std::string out = write_digits(15);
  return base_detail::parse_leading_double(out) == value ? out : write_digits(17);
}

PINTICK_INLINE std::string percent(double share) {
  if (!base_detail::is_finite(share)) return "-";
  return format(std::fabs(share) < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * share);
}

PINTICK_INLINE std::string seconds(double value) {
  const double magnitude = std::fabs(value);
  if (!base_detail::is_finite(value)) return "-";
  if (magnitude >= 0.9995 || magnitude == 0) return rounded(value) + " s";
  if (magnitude >= 0.9995e-3) return rounded(value * 1e3) + " ms";
  if (magnitude >= 0.9995e-6) return rounded(value * 1e6) + " us";
  return rounded(value * 1e9) + " ns";
}

PINTICK_INLINE std::string bytes(double value) {
  if (!base_detail::is_finite(value)) return "-";
  const char* units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB"};
  int step = 0;
  for (; std::fabs(value) >= 1024 && step < 5; ++step) value /= 1024;
  return (value == std::floor(value) ? format("%.10g", value) : rounded(value)) + units[step];
}

PINTICK_INLINE std::string quantity(double value, std::string_view unit) {
  if (unit == "s" || !base_detail::is_finite(value)) return seconds(value);
  const char* prefixes[] = {"", "k", "M", "G", "T", "P"};
  int step = 0;
  for (; std::fabs(value) >= 999.5 && step < 5; ++step) value /= 1000;
  const bool is_custom_unit = unit != "B/s" && unit != "flop/s" && unit != "/s";
  return rounded(value) + ' ' + prefixes[step] + (is_custom_unit && step > 0 ? " " : "") +
         (unit == "flop/s" ? "FLOP/s" : printable(unit));
}

PINTICK_INLINE std::size_t parse_bytes(std::string_view input) {
  const std::string normalised = lower(trim(input));
  const std::string digits = normalised.substr(0, normalised.find_first_not_of("0123456789"));
  const std::string suffix = trim(normalised.substr(digits.size()));
  double scale = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = suffix == prefix || suffix == prefix + "b" || suffix == prefix + "ib";
    if (matches && !digits.empty()) {
      const double value =
          static_cast<double>(base_detail::parse_integer(digits).value_or(INT64_MAX)) * scale;
      if (value > 0x1p50) throw Error("size " + quoted(input) + " is past 1 PiB, the maximum");
      return static_cast<std::size_t>(value);
    }
    scale *= 1024;
  }
  throw Error("cannot read " + quoted(input) + " as a size; write it like 4096, 64K or 4M");
}

}  // namespace pintick::text
PINTICK_DETAIL_END_UNTIMED
