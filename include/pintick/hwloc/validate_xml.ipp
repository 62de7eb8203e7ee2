#pragma once

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/hwloc/topology.hpp"
#include "pintick/hwloc/validate_xml.hpp"
#include "pintick/hwloc/xml_reader.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::hwloc_detail {

// Such as 0x0000ffff,,0x0000000f.
inline bool is_bitmap(const std::string& value) {
  return value.starts_with("0x") && value.back() != ',' && value.size() <= max_cpus &&
         value.find_first_not_of("0123456789abcdefABCDEFx,.") == std::string::npos;
}

inline std::string find_object_error(const XmlElement& object, bool is_version_1) {
  const Tags& attributes = object.attributes;
  for (const auto& attribute : attributes) {
    if (attribute.name.ends_with("set") && !is_bitmap(attribute.value)) {
      return "has a bad " + text::printable(attribute.name) + ", " + text::quoted(attribute.value);
    }
  }
  if (attributes.has("cpuset") && !attributes.has("complete_cpuset"))
    return "lacks complete_cpuset";
  if (attributes.has("nodeset") && !attributes.has("complete_nodeset"))
    return "lacks complete_nodeset";
  // The first format has other types, and may leave the node sets out.
  if (is_version_1) return "";
  const std::string name = attributes.get("type");
  hwloc_obj_type_t type{};
  if (hwloc_type_sscanf(name.c_str(), &type, nullptr, 0) != 0)
    return "has the unknown type " + text::quoted(name);
  if ((object.depth == 1) != (type == HWLOC_OBJ_MACHINE))
    return "has a misplaced " + text::quoted(name);
  if (hwloc_obj_type_is_io(type) || type == HWLOC_OBJ_MISC) return "";
  for (const std::string set : {"cpuset", "nodeset"}) {
    if (!attributes.has(set)) return "lacks " + set;
  }
  const bool numbered = type == HWLOC_OBJ_PU || type == HWLOC_OBJ_NUMANODE;
  const auto index = base_detail::parse_integer(attributes.get("os_index")).value_or(-1);
  if (numbered && (index < 0 || index >= max_cpus)) {
    return "needs an os_index below " + std::to_string(max_cpus);
  }
  return "";
}

PINTICK_INLINE std::string find_xml_error(const std::string& xml) {
  constexpr int max_depth = 128;  // hwloc's importer recurses.
  if (xml.find("<topology") == std::string::npos) return "it has no <topology> element";
  // lstopo writes none, and hwloc may not expand one as the reader does.
  if (xml.find("<!ENTITY") != std::string::npos) return "it declares an entity";
  XmlReader reader(xml);
  bool is_version_1 = false;
  for (XmlElement element; reader.read_element(element);) {
    if (element.depth == 0) is_version_1 = !element.attributes.has("version");
    const std::string error = element.depth > max_depth  ? "is nested too deeply"
                              : element.name == "object" ? find_object_error(element, is_version_1)
                                                         : "";
    if (!error.empty()) return "line " + std::to_string(element.line) + ' ' + error;
  }
  return reader.get_error();
}

}  // namespace pintick::hwloc_detail
PINTICK_DETAIL_END_UNTIMED
