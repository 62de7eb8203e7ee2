#pragma once

#include "pintick/base/error.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/kmp_setting.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

PINTICK_INLINE int KmpSetting::number(std::size_t index) const {
  return index < numbers.size() ? numbers[index] : 0;
}

PINTICK_INLINE bool one_of(std::string_view token, std::string_view list) {
  return base_detail::has_token(list, token);
}

PINTICK_INLINE bool is_count(std::string_view token) {
  return token.size() < 10 && base_detail::is_digits(token);
}

PINTICK_INLINE int parse_count(std::string_view token) {
  return is_count(token) ? static_cast<int>(base_detail::parse_integer(token).value_or(0)) : 0;
}

PINTICK_INLINE std::vector<std::string> split_outside_brackets(const std::string& list) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : list) {
    depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  for (std::string& part : parts) part = text::trim(part);
  return parts;
}

inline bool is_enclosed(const std::string& token, char open, char close) {
  return token.size() >= 2 && token.front() == open && token.back() == close;
}

// Unlike other CPU lists, Intel's may count down: 7-1:-2.
inline std::vector<int> parse_kmp_range(const std::string& range) {
  const auto down = range.find(":-");
  const auto dash = range.find('-');
  if (down == std::string::npos || dash > down) return parse_cpu_list(range);
  const int from = parse_cpu_list(range.substr(0, dash)).front();
  const std::string to = range.substr(dash + 1, down - dash - 1);
  std::vector<int> ids =
      parse_cpu_list(to + '-' + std::to_string(from) + ':' + range.substr(down + 2));
  const int lowest = ids.front();
  for (int& id : ids) id = from - (id - lowest);
  return ids;
}

inline std::vector<CpuSet> parse_proclist(const std::string& list) {
  if (!is_enclosed(list, '[', ']')) {
    throw Error("proclist " + text::quoted(list) + " needs brackets, as in proclist=[0,2,{4,5}]");
  }
  std::vector<CpuSet> places;
  std::size_t total = 0;
  for (const std::string& entry : split_outside_brackets(list.substr(1, list.size() - 2))) {
    if (is_enclosed(entry, '{', '}')) {
      places.push_back(CpuSet::parse(entry.substr(1, entry.size() - 2)));
      total += places.back().size();
    } else {
      for (const int id : parse_kmp_range(entry)) {
        places.push_back({id});
        ++total;
      }
    }
    if (total > max_cpus) throw Error("the proclist is too long; name at most 65536 CPUs");
  }
  return places;
}

inline Level parse_granularity(const std::string& token) {
  if (one_of(token, "fine thread threads")) return Level::cpu;
  if (one_of(token, "core cores")) return Level::core;
  if (one_of(token, "l3 l3_cache llc ll_cache")) return Level::l3;
  if (one_of(token, "node numa numa_domain")) return Level::numa;
  if (one_of(token, "socket sockets package packages")) return Level::package;
  throw Error("granularity " + text::quoted(token) +
              " is unknown; use fine, core, l3_cache, numa_domain or socket");
}

inline void parse_kmp_part(const std::string& part, KmpSetting& setting) {
  const auto equals = part.find('=');
  const std::string key = text::trim(part.substr(0, equals));
  const std::string value = equals == std::string::npos ? "" : text::trim(part.substr(equals + 1));
  if (one_of(part, "compact scatter balanced explicit logical physical none disabled")) {
    if (!setting.type.empty()) {
      throw Error(text::quoted(part) + " follows " + text::quoted(setting.type) +
                  "; give one type");
    }
    setting.type = part;
  } else if (is_count(part)) {
    if (setting.numbers.size() == 2) {
      throw Error(text::quoted(part) + " is a third number; give only a permute and an offset");
    }
    setting.numbers.push_back(parse_count(part));
  } else if (one_of(key, "granularity gran")) {
    setting.granularity = parse_granularity(value);
  } else if (key == "proclist") {
    setting.proclist = parse_proclist(value);
  } else if (one_of(part, "duplicates dups noduplicates nodups")) {
    setting.duplicates = part[0] == 'd';
  } else if (!one_of(part,
                     "verbose noverbose warnings nowarnings reset noreset respect norespect")) {
    throw Error(
        text::quoted(part) +
        " is not a modifier, a type or a number; write it like granularity=fine,compact,1,0");
  }
}

PINTICK_INLINE KmpSetting parse_kmp(const std::string& value) {
  KmpSetting setting;
  try {
    for (const std::string& part : split_outside_brackets(text::lower(value))) {
      parse_kmp_part(part, setting);
    }
    if (setting.type.empty() && !setting.proclist.empty()) setting.type = "explicit";
    if (setting.type == "explicit" && setting.proclist.empty()) {
      throw Error("'explicit' has no CPUs; add a proclist=[0,2,4]");
    }
  } catch (const Error& error) {
    throw Error("KMP string " + text::quoted(value) + ": " + error.what());
  }
  // Intel's runtime ignores it under any other type.
  if (setting.type != "explicit") setting.proclist.clear();
  return setting;
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
