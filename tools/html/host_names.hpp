#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "pintick/base/text.hpp"

// Host names for figures: short, and never alike.
namespace pintick::tools::html {

using Names = std::vector<std::string>;

// By length first, so that n2 comes before n10.
inline bool precedes_in_host_order(const std::string& a, const std::string& b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// Each name with as few of its dotted parts as keep different names apart. An address stays whole.
inline Names remove_domain(const Names& hosts) {
  constexpr std::size_t max_parts = 8;
  const std::size_t different = std::set<std::string>(hosts.begin(), hosts.end()).size();
  for (std::size_t kept = 1; kept <= max_parts; ++kept) {
    Names brief;
    for (const std::string& host : hosts) {
      Names parts = text::split(host, '.');
      if (host.find_first_not_of("0123456789.") != std::string::npos)
        parts.resize(std::min(kept, parts.size()));
      brief.push_back(text::join(parts, "."));
    }
    if (std::set<std::string>(brief.begin(), brief.end()).size() == different) return brief;
  }
  return hosts;
}

// Cuts names towards `length` characters, but only where all of them are the same.
inline Names remove_common_affixes(Names names, std::size_t length) {
  if (names.empty()) return names;
  const std::string first = names[0];
  std::size_t longest = 0;
  std::size_t shortest = first.size();
  std::size_t start = first.size();
  std::size_t end = first.size();
  for (const std::string& name : names) {
    longest = std::max(longest, name.size());
    shortest = std::min(shortest, name.size());
    const auto front = std::mismatch(first.begin(), first.end(), name.begin(), name.end());
    const auto back = std::mismatch(first.rbegin(), first.rend(), name.rbegin(), name.rend());
    start = std::min(start, static_cast<std::size_t>(front.first - first.begin()));
    end = std::min(end, static_cast<std::size_t>(back.first - first.rbegin()));
  }
  if (longest <= length) return names;
  // A number and a character of several bytes stay whole.
  const auto joins = [&](std::size_t at) {
    const auto digit = [&](std::size_t i) { return first[i] >= '0' && first[i] <= '9'; };
    return (first[at] & 0xC0) == 0x80 || (digit(at) && digit(at - 1));
  };
  const std::size_t excess = longest - length + 1;
  start = std::min(start, excess);
  while (start > 0 && joins(start)) --start;
  end = start == excess ? 0 : std::min({end, shortest - start, excess - start + 1});
  while (end > 0 && (end == first.size() || joins(first.size() - end))) --end;
  for (std::string& name : names) {
    if (end > 1) name.replace(name.size() - end, end, "…");
    if (start > 1) name.replace(0, start, "…");
  }
  return names;
}

}  // namespace pintick::tools::html
