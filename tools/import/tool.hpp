#pragma once

#include <utility>

namespace pintick::tools::read {

// The benchmark suite that printed a table.
enum class Tool { unknown, osu, imb, perftest, netpipe, nccl };

constexpr const char* name(Tool tool) {
  constexpr const char* names[] = {"", "OSU", "IMB", "perftest", "NetPIPE", "nccl-tests"};
  return names[std::to_underlying(tool)];
}

}  // namespace pintick::tools::read
