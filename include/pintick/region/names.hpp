#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "pintick/region/node.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

// The three ways a region's name arrives. key() is a cheap guess at its identity, which is() must
// confirm. No more than `limit` bytes are ever read to find its end.
namespace pintick::region_detail {

struct TerminatedName {
  const char* text;
  static constexpr std::size_t limit = SIZE_MAX;

  std::uint64_t key() const noexcept { return reinterpret_cast<std::uintptr_t>(text); }
  bool is(const RegionNode& node) const noexcept {
    return text != nullptr && std::strcmp(node.name.data(), text) == 0;
  }
};

struct CountedName {
  const char* text;
  std::size_t limit;

  // Fortran pads with blanks.
  static CountedName trimmed(const char* text, std::int64_t length) noexcept {
    while (length > 0 && text[length - 1] == ' ') --length;
    return {text, length > 0 ? static_cast<std::size_t>(length) : 0};
  }
  std::uint64_t key() const noexcept { return reinterpret_cast<std::uintptr_t>(text); }
  bool is(const RegionNode& node) const noexcept {
    return text != nullptr && node.name == std::string_view(text, limit);
  }
};

// A literal, known by its literal_key. Its address would not do: after dlclose another library's
// literal can have it.
struct LiteralName {
  const char* text;
  std::uint64_t hash;
  static constexpr std::size_t limit = SIZE_MAX;

  std::uint64_t key() const noexcept { return hash; }
  bool is(const RegionNode&) const noexcept { return true; }
};

// A region's name after validation and truncation.
struct NormalizedName {
  std::string_view text;
  bool is_missing = false;
  bool is_truncated = false;

  NormalizedName(const char* input, std::size_t limit) noexcept {
    // Not strnlen, whose bound gcc takes for the size of the string.
    const std::size_t max_length = input ? std::min(limit, rules_detail::max_region_name + 1) : 0;
    std::size_t length = 0;
    while (length < max_length && input[length] != '\0') ++length;
    is_missing = length == 0;
    is_truncated = length > rules_detail::max_region_name;
    text = is_missing ? "(unnamed)"
                      : std::string_view(input, std::min(length, rules_detail::max_region_name));
  }
};

}  // namespace pintick::region_detail
