#pragma once

#include <dlfcn.h>
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/hwloc/xml_reader.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::hwloc_detail {

// The functions of libxml2's xmlreader.h that are used, with void* for its opaque types.
struct Libxml2 {
  using ErrorHandler = void(void* context, const char* message, int severity, void* locator);

  static void* open() {
    for (const char* name : {"libxml2.so.16", "libxml2.so.2"}) {
      if (void* library = ::dlopen(name, RTLD_LAZY)) return library;
    }
    throw Error(
        "cannot load libxml2, which validates a topology file; install it, or unset HWLOC_XMLFILE "
        "and use this host's topology");
  }

  template <class Function>
  void bind(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(::dlsym(library, name));
    if (function == nullptr) throw Error(std::string("libxml2 was built without ") + name);
  }

  Libxml2() {
    bind(initialise, "xmlInitParser");
    bind(create_reader, "xmlReaderForMemory");
    bind(free_reader, "xmlFreeTextReader");
    bind(set_error_handler, "xmlTextReaderSetErrorHandler");
    bind(get_parser_line, "xmlTextReaderGetParserLineNumber");
    bind(read_node, "xmlTextReaderRead");
    bind(read_attribute, "xmlTextReaderMoveToNextAttribute");
    bind(get_type, "xmlTextReaderNodeType");
    bind(get_depth, "xmlTextReaderDepth");
    bind(get_name, "xmlTextReaderConstName");
    bind(get_value, "xmlTextReaderConstValue");
    bind(get_node, "xmlTextReaderCurrentNode");
    bind(get_line, "xmlGetLineNo");
    initialise();
  }

  void* library = open();
  void (*initialise)() = nullptr;
  void* (*create_reader)(const char* xml, int size, const char* url, const char* encoding,
                         int options) = nullptr;
  void (*free_reader)(void*) = nullptr;
  void (*set_error_handler)(void*, ErrorHandler*, void* context) = nullptr;
  int (*get_parser_line)(void*) = nullptr;
  int (*read_node)(void*) = nullptr;
  int (*read_attribute)(void*) = nullptr;
  int (*get_type)(void*) = nullptr;
  int (*get_depth)(void*) = nullptr;
  const char* (*get_name)(void*) = nullptr;
  const char* (*get_value)(void*) = nullptr;
  void* (*get_node)(void*) = nullptr;
  long (*get_line)(const void* node) = nullptr;
};

inline const Libxml2& load_libxml2() {
  static const Libxml2 libxml2;
  return libxml2;
}

PINTICK_INLINE XmlReader::XmlReader(std::string_view xml) {
  constexpr int options = 1 << 11 | 1 << 22;  // XML_PARSE_NONET | XML_PARSE_BIG_LINES
  const Libxml2& libxml2 = load_libxml2();
  reader_ =
      libxml2.create_reader(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr, options);
  if (reader_ == nullptr) throw Error("libxml2 cannot create a reader for the topology file");
  const auto record_error = [](void* context, const char* message, int severity,
                               void* /*locator*/) noexcept {
    constexpr int error_severity = 4;  // XML_PARSER_SEVERITY_ERROR
    XmlReader& self = *static_cast<XmlReader*>(context);
    if (severity != error_severity || message == nullptr || !self.error_.empty()) return;
    self.error_ = "line " + std::to_string(load_libxml2().get_parser_line(self.reader_)) +
                  " is malformed (" + text::printable(text::trim(message)) + ')';
  };
  libxml2.set_error_handler(reader_, record_error, this);
}

PINTICK_INLINE XmlReader::~XmlReader() { load_libxml2().free_reader(reader_); }

PINTICK_INLINE bool XmlReader::read_element(XmlElement& element) {
  constexpr int element_type = 1;  // XML_READER_TYPE_ELEMENT
  const Libxml2& libxml2 = load_libxml2();
  const auto get_text = [&](const char* (*get)(void*)) {
    const char* value = get(reader_);
    return std::string(value != nullptr ? value : "");
  };
  int status = 0;
  while ((status = libxml2.read_node(reader_)) == 1 && libxml2.get_type(reader_) != element_type) {
  }
  if (status < 0 && error_.empty()) error_ = "it is malformed";
  if (status != 1 || !error_.empty()) return false;
  element = {get_text(libxml2.get_name),
             {},
             libxml2.get_depth(reader_),
             libxml2.get_line(libxml2.get_node(reader_))};
  while (libxml2.read_attribute(reader_) == 1)
    element.attributes.set(get_text(libxml2.get_name), get_text(libxml2.get_value));
  return true;
}

}  // namespace pintick::hwloc_detail
PINTICK_DETAIL_END_UNTIMED
