#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "pintick/base/config.hpp"

namespace pintick::text {

// Three significant digits, and never an exponent from 0.1 to 1e9.
std::string rounded(double value);

// Reads back to the same double, whatever locale the application has set.
std::string exact(double value);

// 0.05 gives "5.0%", and 0.5 gives "50%". What is not finite gives "-".
std::string percent(double share);

// In s, ms, us or ns: "1.5 ms". What is not finite gives "-".
std::string seconds(double value);

// Binary prefixes: "512 KiB".
std::string bytes(double value);

// A value in an SI unit: "s", "B/s", "flop/s" or the user's own, such as "cells/s".
std::string quantity(double value, std::string_view unit);

// A byte count as people type it: "4096", "64K", "4MiB". K, M, G and T are powers of 1024.
std::size_t parse_bytes(std::string_view input);

}  // namespace pintick::text

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/base/units.ipp"
#endif
