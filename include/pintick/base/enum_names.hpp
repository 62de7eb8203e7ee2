#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "pintick/base/config.hpp"

namespace pintick {

// The words for an enum's values in files and messages. An enum that is a field of a record
// specialises this with `static constexpr const char* words[]`, in the order of its values.
template <class Enum>
struct EnumNames;

// The word for a value.
template <class Enum>
  requires requires { EnumNames<Enum>::words[0]; }
constexpr const char* name(Enum value) {
  return EnumNames<Enum>::words[static_cast<std::size_t>(value)];
}

// The value for a word. A word that this release lacks, which may be a later one's, gives the value
// "unknown" if the enum has one, and otherwise nothing.
template <class Enum>
std::optional<Enum> from_name(std::string_view word) {
  int index = 0;
  for (const char* known : EnumNames<Enum>::words) {
    if (word == known) return static_cast<Enum>(index);
    ++index;
  }
  return word == "unknown" ? std::nullopt : from_name<Enum>("unknown");
}

}  // namespace pintick
