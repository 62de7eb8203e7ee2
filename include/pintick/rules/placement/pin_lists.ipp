#pragma once

#include <utility>
#include <vector>

#include "pintick/base/error.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/kmp_setting.hpp"
#include "pintick/rules/placement/pin_lists.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

// Adds `ids` as often, and as far apart, as an interval's ":length:stride" says.
inline void add_repeated(const std::vector<int>& ids, const std::string& interval,
                         std::vector<int>& all) {
  const std::vector<std::string> parts = text::split(interval, ':');
  const auto length =
      parts.size() > 1 ? base_detail::parse_leading_integer(parts[1]).value_or(0) : 1;
  const auto stride =
      parts.size() > 2 ? base_detail::parse_leading_integer(parts[2]).value_or(0) : 1;
  if (ids.empty() || stride > max_cpus || stride < -max_cpus) return;
  for (long step = 0; step < length && all.size() < max_cpus; ++step) {
    for (const int id : ids) all.push_back(static_cast<int>(id + step * stride));
  }
}

inline CpuSet parse_omp_places(const std::string& places) {
  // Neither abstract names nor exclusions name CPUs that must be there.
  if (places.find_first_not_of("0123456789{},:- ") != std::string::npos) return {};
  std::vector<int> all;
  for (const std::string& place : placement_detail::split_outside_brackets(places)) {
    const auto close = place.find('}');
    const bool braced = close != std::string::npos;
    std::vector<int> ids;
    for (const std::string& part : text::split(braced ? place.substr(1, close - 1) : place, ',')) {
      add_repeated({parse_cpu_list(part.substr(0, part.find(':'))).front()}, part, ids);
    }
    add_repeated(ids, braced ? place.substr(close) : "", all);
  }
  return CpuSet(std::move(all));
}

PINTICK_INLINE CpuSet parse_binding_cpus(const std::string& variable, const std::string& value) {
  try {
    if (variable == "OMP_PLACES") return parse_omp_places(value);
    CpuSet named;
    if (variable == "KMP_AFFINITY") {
      for (const CpuSet& place : placement_detail::parse_kmp(value).proclist) named = named | place;
      return named;
    }
    for (const std::string& word : text::split(text::join(text::split(value, ','), " "), ' ')) {
      if (!word.empty()) named = named | CpuSet::parse(word);
    }
    return named;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
