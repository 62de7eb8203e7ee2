#pragma once

#include <string>

#include "pintick/records/report.hpp"

namespace pintick::cli {

struct OsuColumns {
  bool full = false;        // -f: the fastest and slowest rank, and the iterations.
  bool validation = false;  // -c
};

// A communication sweep in the layout of the OSU benchmarks 7.4: one table for each count of ranks
// or pairs, with microseconds and MB/s of 10^6 bytes.
std::string to_osu(const Report& report, OsuColumns columns);

}  // namespace pintick::cli
