#pragma once

#include <algorithm>
#include <utility>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE std::vector<int> parse_cpu_list(std::string_view list) {
  std::vector<int> cpus;
  for (const std::string& part : text::split(list, ',')) {
    const auto make_error = [&](const std::string& cause) {
      return Error("CPU list " + text::quoted(list) + ": " + text::quoted(part) + ' ' + cause +
                   "; write it like 0,2,8-11");
    };
    const auto parse_cpu = [&](std::string_view token) {
      const std::string digits = text::trim(token);
      if (!base_detail::is_digits(digits)) throw make_error("is not a number or a range");
      const auto cpu = base_detail::parse_integer(digits).value_or(max_cpus);
      if (cpu >= max_cpus) throw make_error("is past the limit of " + std::to_string(max_cpus - 1));
      return static_cast<int>(cpu);
    };
    const auto colon = part.find(':');
    const std::string range = part.substr(0, colon);
    const auto dash = range.find('-');
    const int first = parse_cpu(range.substr(0, dash));
    const int last = dash == std::string::npos ? first : parse_cpu(range.substr(dash + 1));
    const int stride = colon == std::string::npos ? 1 : parse_cpu(part.substr(colon + 1));
    if (last < first) throw make_error("runs backwards");
    if (stride == 0) throw make_error("has a stride of 0");
    if (colon != std::string::npos && dash == std::string::npos)
      throw make_error("has no range to stride");
    for (int cpu = first; cpu <= last; cpu += stride) cpus.push_back(cpu);
    if (cpus.size() > static_cast<std::size_t>(max_cpus))
      throw make_error("makes the list too long");
  }
  return cpus;
}

PINTICK_INLINE CpuSet::CpuSet(std::initializer_list<int> cpus) : CpuSet(std::vector<int>(cpus)) {}

PINTICK_INLINE CpuSet::CpuSet(std::vector<int> cpus) : cpus_(std::move(cpus)) {
  if (!std::is_sorted(cpus_.begin(), cpus_.end())) std::sort(cpus_.begin(), cpus_.end());
  cpus_.erase(std::unique(cpus_.begin(), cpus_.end()), cpus_.end());
}

PINTICK_INLINE CpuSet CpuSet::parse(std::string_view list) { return CpuSet(parse_cpu_list(list)); }

PINTICK_INLINE bool CpuSet::contains(int cpu) const {
  return std::ranges::binary_search(cpus_, cpu);
}

PINTICK_INLINE void CpuSet::insert(int cpu) {
  const auto position = std::ranges::lower_bound(cpus_, cpu);
  if (position == end() || *position != cpu) cpus_.insert(position, cpu);
}

PINTICK_INLINE CpuSet CpuSet::operator|(const CpuSet& other) const {
  CpuSet out;
  out.cpus_ = std::vector<int>(size() + other.size());
  out.cpus_.erase(std::set_union(begin(), end(), other.begin(), other.end(), out.cpus_.begin()),
                  out.cpus_.end());
  return out;
}

PINTICK_INLINE std::string CpuSet::str() const {
  std::string out;
  for (std::size_t first = 0, last = 0; first < size(); first = ++last) {
    while (last + 1 < size() && cpus_[last + 1] == cpus_[last] + 1) ++last;
    out += (first ? "," : "") + std::to_string(cpus_[first]);
    if (last > first) out += '-' + std::to_string(cpus_[last]);
  }
  return out;
}

PINTICK_INLINE CpuSet CpuSet::filter(const CpuSet& other, bool keep_shared) const {
  CpuSet out;
  for (const int cpu : cpus_) {
    if (other.contains(cpu) == keep_shared) out.cpus_.push_back(cpu);
  }
  return out;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
