#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/procfs/numa_pages.hpp"
#include "pintick/os/procfs/proc.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

// Adds up a numa_maps file. Pages of files are shared with other processes, and interleaved ones
// are remote on purpose, so neither counts.
inline void count_pages(const std::string& numa_maps, Process& process) {
  for (const std::string& line : text::split(numa_maps, '\n')) {
    const std::vector<std::string> words = text::split(line, ' ');
    if (line.find(" anon=") == std::string::npos) continue;
    if (line.find(" stack ") != std::string::npos) process.memory_policy = words[1];
    if (line.find("interleave") != std::string::npos) continue;
    const double page_bytes = 1024 * base_detail::parse_field(words.back(), "kernelpagesize_kB=");
    for (const std::string& word : words) {
      if (!word.starts_with('N')) continue;  // N1=512 is 512 pages on node 1.
      std::string_view pages = std::string_view(word).substr(1);
      const auto node = static_cast<std::size_t>(
          base_detail::parse_integer(base_detail::consume_until(pages, '=')).value_or(max_cpus));
      if (node >= max_cpus) continue;
      if (node >= process.node_bytes.size()) process.node_bytes.resize(node + 1);
      process.node_bytes[node] +=
          page_bytes * static_cast<double>(base_detail::parse_integer(pages).value_or(0));
    }
  }
}

PINTICK_INLINE void count_process_pages(int pid, Process& process) {
  if (base_detail::read_file("/sys/devices/system/node/online").find_first_of(",-") !=
      std::string::npos) {
    count_pages(base_detail::read_file(proc_directory(pid) + "/numa_maps"), process);
  }
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
