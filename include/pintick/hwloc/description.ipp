#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/hwloc/description.hpp"
#include "pintick/hwloc/validate_xml.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::hwloc_detail {

inline constexpr double max_synthetic_cpus = 8192;
inline constexpr std::size_t max_xml_bytes = std::size_t{32} << 20;

// Splits at the blanks that are outside parentheses and brackets.
inline std::vector<std::string> split_synthetic_levels(const std::string& description) {
  std::vector<std::string> levels(1);
  int depth = 0;
  for (const char c : text::trim(description)) {
    depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
    if (depth > 0 || !std::strchr(" \t\n", c)) {
      levels.back() += c;
    } else if (!levels.back().empty() && levels.back().back() != ':') {
      levels.emplace_back();
    }
  }
  return levels;
}

PINTICK_INLINE void set_synthetic(const Topology& topology, const std::string& description) {
  const auto make_error = [&](const std::string& cause) {
    return Error("topology " + text::quoted(description) + ": " + cause +
                 "; give an XML file from lstopo, or a description like 'pack:2 core:4 pu:2'");
  };
  double cpus = 1;
  std::int64_t max_count = 0;
  for (const std::string& level : split_synthetic_levels(description)) {
    const std::string level_name = level.substr(0, level.find_first_of("(["));
    if (level_name.empty()) continue;
    const auto colon = level_name.find(':');
    // hwloc reads numbers as C does, so the limits must apply to octal and hexadecimal too.
    char* end = nullptr;
    const std::int64_t count =
        std::strtoll(level_name.c_str() + (colon == std::string::npos ? 0 : colon + 1), &end, 0);
    if (count < 1 || *end != '\0')
      throw make_error(text::quoted(level_name) +
                       " is neither a file nor a level with a positive count");
    hwloc_obj_type_t type{};
    if (colon != std::string::npos &&
        hwloc_type_sscanf(level_name.c_str(), &type, nullptr, 0) != 0 &&
        !text::lower(level_name).starts_with("tile") &&
        !text::lower(level_name).starts_with("module")) {
      throw make_error(text::quoted(level_name) + " is not a level that hwloc knows");
    }
    cpus *= static_cast<double>(count);
    if (cpus > max_synthetic_cpus)
      throw make_error(text::quoted(level_name) + " takes it past 8192 CPUs");
    // hwloc's time grows with the square of a level's width.
    max_count = std::max(max_count, count);
    if (cpus > 4096 && max_count > 1024)
      throw make_error("past 4096 CPUs no level may have a count above 1024");
  }
  for (auto position = description.find("indexes="); position != std::string::npos;
       position = description.find("indexes=", position + 1)) {
    const std::string list =
        description.substr(position + 8, description.find_first_of(" )", position) - position - 8);
    for (const std::string& index : text::split(list, ',')) {
      if (std::strtod(index.c_str(), nullptr) >= max_cpus) {
        throw make_error("index " + text::quoted(index) + " is past " +
                         std::to_string(max_cpus - 1));
      }
    }
  }
  if (hwloc_topology_set_synthetic(topology, description.c_str()) != 0) {
    throw make_error(
        "hwloc rejects it: levels go from the top down to pu, and HWLOC_SYNTHETIC_VERBOSE=1 shows "
        "the error");
  }
}

inline std::string read_xml(const std::string& path) {
  std::string content;
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file) {
    char block[65536];
    while (content.size() <= max_xml_bytes && !std::feof(file) && !std::ferror(file)) {
      content.append(block, std::fread(block, 1, sizeof block, file));
    }
  }
  const std::string cause = !file || std::ferror(file)       ? std::strerror(errno)
                            : content.size() > max_xml_bytes ? "it is past the limit of 32 MiB"
                                                             : "";
  if (file) std::fclose(file);
  if (cause.empty()) return content;
  throw Error("cannot read the topology file " + text::quoted(path) + ": " + cause +
              "; write one with 'lstopo machine.xml'");
}

PINTICK_INLINE void load_xml(const Topology& topology, const std::string& path) {
  const std::string xml = read_xml(path);
  std::string error = find_xml_error(xml);
  if (error.empty() &&
      (hwloc_topology_set_xmlbuffer(topology, xml.c_str(), static_cast<int>(xml.size()) + 1) != 0 ||
       hwloc_topology_load(topology) != 0)) {
    error = xml.find("<topology version=\"3") != std::string::npos
                ? "its version 3 format is newer than this hwloc (lstopo --of v2xml writes ours)"
                : "hwloc rejects an element or attribute (HWLOC_XML_VERBOSE=1 shows which)";
  }
  if (error.empty()) return;
  throw Error("topology file " + text::quoted(path) + " is not valid hwloc XML: " + error +
              "; write it again with 'lstopo machine.xml'");
}

}  // namespace pintick::hwloc_detail
PINTICK_DETAIL_END_UNTIMED
