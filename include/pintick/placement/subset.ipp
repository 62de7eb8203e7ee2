#pragma once

#include <algorithm>
#include <cstddef>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/kmp_setting.hpp"
#include "pintick/placement/subset.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::placement_detail {

inline Error make_subset_error(const std::string& part, const std::string& cause) {
  return Error("subset part " + text::quoted(part) + ' ' + cause);
}

inline SubsetPart parse_subset_part(const std::string& input) {
  SubsetPart part{input};
  std::string rest = text::lower(input);
  // The offset and the kind of core may come in either order.
  for (auto separator = rest.find_last_of("@:"); separator != std::string::npos;
       separator = rest.find_last_of("@:")) {
    const std::string value = text::trim(rest.substr(separator + 1));
    if (rest[separator] == '@' && is_count(value)) {
      part.offset = parse_count(value);
    } else if (rest[separator] == ':' &&
               (one_of(value, "intel_core intel_atom") ||
                (value.starts_with("eff") && is_count(value.substr(3))))) {
      part.kind = value;
    } else {
      throw make_subset_error(input, "has a bad offset or core kind; write 4c@2 or 4c:intel_core");
    }
    rest.resize(separator);
  }
  const std::string count = rest.substr(0, rest.find_first_not_of("0123456789*"));
  const std::string unit = text::trim(rest.substr(count.size()));
  if (is_count(count)) part.count = parse_count(count);
  if (part.count == 0 && !count.empty() && count != "*") {
    throw make_subset_error(input, "needs a count from 1 up, or *; write it like 1s,4c@2,1t");
  }
  if (one_of(unit, "s socket sockets package packages")) {
    part.level = Level::package;
  } else if (one_of(unit, "n node nodes numa numa_domain numa_domains")) {
    part.level = Level::numa;
  } else if (one_of(unit, "l3 l3_cache l3_caches llc ll_cache ll_caches")) {
    part.level = Level::l3;
  } else if (one_of(unit, "t thread threads")) {
    part.level = Level::cpu;
  } else if (!one_of(unit, "c core cores")) {
    throw make_subset_error(input,
                            "has none of the units s, n, l3, c and t; write it like 1s,4c@2,1t");
  }
  if (!part.kind.empty() && part.level != Level::core) {
    throw make_subset_error(input, "gives a kind to something other than cores; remove the kind");
  }
  return part;
}

PINTICK_INLINE std::vector<SubsetPart> parse_subset(std::string subset) {
  for (char& c : subset) {
    if (c == 'x' || c == 'X' || c == '&') c = ',';
  }
  std::vector<SubsetPart> parts;
  std::vector<SortKey> keys;
  for (const std::string& input : text::split(subset, ',')) {
    const SubsetPart part = parse_subset_part(text::trim(input));
    for (const SubsetPart& earlier : parts) {
      const bool other_kind =
          !part.kind.empty() && !earlier.kind.empty() && part.kind != earlier.kind;
      if (earlier.level == part.level && !other_kind) {
        throw make_subset_error(part.text, "repeats " + text::quoted(earlier.text) + "; keep one");
      }
    }
    keys.push_back({{static_cast<int>(part.level)}, parts.size()});
    parts.push_back(part);
  }
  return sorted_by(parts, keys);
}

// The domains that one part keeps, out of each parent.
inline std::vector<Cpus> select_children(const std::vector<Cpus>& parents, const SubsetPart& part,
                                         int slowest_kind) {
  // Intel counts efficiency classes up from the slowest.
  const int kind = part.kind.empty() || part.kind == "intel_core" ? 0
                   : part.kind == "intel_atom" ? std::max(1, slowest_kind)
                                               : slowest_kind - parse_count(part.kind.substr(3));
  std::vector<Cpus> kept;
  int max_count = 0;
  for (const Cpus& parent : parents) {
    int index = 0;
    for (const Cpus& child : grouped_by(parent, part.level)) {
      if (!part.kind.empty() && child.front().kind != kind) continue;
      if (index >= part.offset && (part.count == 0 || index < part.offset + part.count)) {
        kept.push_back(child);
      }
      max_count = std::max(max_count, ++index);
    }
  }
  if (part.offset + std::max(part.count, 1) > max_count) {
    throw make_subset_error(part.text, "asks for more than the " + std::to_string(max_count) +
                                           " that the launch mask has there; ask for fewer");
  }
  return kept;
}

PINTICK_INLINE CpuSet apply_subset(const Cpus& cpus, const std::vector<SubsetPart>& parts) {
  const int slowest_kind = domains_of(cpus, Level::kind).back();
  std::vector<Cpus> parents;
  std::vector<Cpus> kept{physical_order(cpus)};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Level level = parts[i].level;
    if (i == 0 || level != parts[i - 1].level) {
      const Level unit = level == Level::cpu ? Level::core : Level::package;
      parents.clear();
      for (const Cpus& domain : kept) {
        for (const Cpus& parent : runs(domain, unit, unit)) parents.push_back(parent);
      }
      if (level == Level::package) parents = kept;
      kept.clear();
    }
    for (const Cpus& child : select_children(parents, parts[i], slowest_kind))
      kept.push_back(child);
  }
  Cpus all;
  for (const Cpus& domain : kept) all.insert(all.end(), domain.begin(), domain.end());
  return ids_of(all);
}

}  // namespace pintick::placement_detail
PINTICK_DETAIL_END_UNTIMED
