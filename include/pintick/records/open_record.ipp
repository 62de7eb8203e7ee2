#pragma once

#include <charconv>
#include <cmath>

#include "pintick/base/finite.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/open_record.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::records_detail {

PINTICK_INLINE void parse_entry(const std::string& entry, std::optional<int>& field) {
  const auto value = base_detail::parse_leading_integer(entry);
  field =
      value && std::in_range<int>(*value) ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

PINTICK_INLINE void parse_entry(const std::string& entry, std::optional<double>& field) {
  double value = 0;
  field.reset();
  if (std::from_chars(entry.data(), entry.data() + entry.size(), value).ec != std::errc{} ||
      !base_detail::is_finite(value)) {
    return;
  }
  double scale = 1;
  for (const char* prefix : {"Ki", "Mi", "Gi"}) {
    scale *= 1024;
    if (entry.find(prefix) != std::string::npos) value *= scale;
  }
  field = value;
}

PINTICK_INLINE void format_entry(const std::optional<int>& field, std::string& entry) {
  entry = std::to_string(field.value_or(0));
}

PINTICK_INLINE void format_entry(const std::optional<double>& field, std::string& entry) {
  const double value = field.value_or(0);
  // A count has no exponent.
  const bool is_count = value >= 0 && value < 0x1p53 && value == std::floor(value);
  entry = is_count ? std::to_string(static_cast<long long>(value)) : text::exact(value);
}

}  // namespace pintick::records_detail
PINTICK_DETAIL_END_UNTIMED
