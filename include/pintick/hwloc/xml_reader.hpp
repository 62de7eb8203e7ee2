#pragma once

#include <string>
#include <string_view>
#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"

namespace pintick::hwloc_detail {

struct XmlElement {
  std::string name{};
  Tags attributes{};
  int depth = 0;  // 0 for the root.
  long line = 0;
};

// Streams the elements of a document through libxml2, which is loaded at run time because the
// headers link only hwloc. It reads no DTD or other external entity.
class XmlReader {
 public:
  // `xml` must outlive the reader. Throws Error if libxml2 cannot be loaded.
  explicit XmlReader(std::string_view xml);
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;
  ~XmlReader();

  // False at the end of the document, or at a syntax error.
  bool read_element(XmlElement& element);

  // The first syntax error with its line number, or empty.
  const std::string& get_error() const { return error_; }

 private:
  void* reader_ = nullptr;
  std::string error_;
};

}  // namespace pintick::hwloc_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/hwloc/xml_reader.ipp"
#endif
