#pragma once

#include <cstddef>
#include <cstdio>

#include "pintick/base/read_file.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::base_detail {

PINTICK_INLINE std::string read_file(const std::string& path) {
  std::string content;
  if (std::FILE* file = std::fopen(path.c_str(), "re")) {
    char block[4096];
    for (std::size_t byte_count = 0; (byte_count = std::fread(block, 1, sizeof block, file)) > 0;) {
      content.append(block, byte_count);
    }
    std::fclose(file);
  }
  return content;
}

}  // namespace pintick::base_detail
PINTICK_DETAIL_END_UNTIMED
