#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/placement/cpu_lists.hpp"

namespace pintick::placement_detail {

// A KMP_AFFINITY string, parsed.
struct KmpSetting {
  std::string type{};  // Empty where the string names none.
  Level granularity = Level::core;
  std::vector<int> numbers{};  // Permute, then offset.
  std::vector<CpuSet> proclist{};
  bool duplicates = true;

  int number(std::size_t index) const;
  bool binds() const { return !type.empty() && type != "none" && type != "disabled"; }
};

// Whether `token` is in the space-separated `list`.
bool one_of(std::string_view token, std::string_view list);

// Whether `token` is one to nine decimal digits.
bool is_count(std::string_view token);

// 0 unless is_count(token).
int parse_count(std::string_view token);

// Splits at the commas that are outside brackets and braces.
std::vector<std::string> split_outside_brackets(const std::string& list);

KmpSetting parse_kmp(const std::string& value);

}  // namespace pintick::placement_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/kmp_setting.ipp"
#endif
