#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/enum_names.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/base/named.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/base/version.hpp"
#include "pintick/report/json.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE std::string quote_json_string(const std::string& value) {
  // A profile's stacks are tens of thousands of plain names.
  const char* plain_end = value.c_str();
  while (*plain_end >= ' ' && *plain_end <= '~' && *plain_end != '"' && *plain_end != '\\')
    ++plain_end;
  if (plain_end == value.c_str() + value.size()) return '"' + value + '"';
  std::string out = "\"";
  for (const char c : text::valid_utf8(value)) {
    if (static_cast<unsigned char>(c) < 0x20) {
      out += text::format("\\u%04x", static_cast<unsigned>(c));
    } else {
      if (c == '"' || c == '\\') out += '\\';
      out += c;
    }
  }
  return out + '"';
}

// Puts each record of a list on a line of its own, so that result files diff and grep well.
class JsonWriter {
 public:
  std::string out;

  void begin_file() {
    out = "{";
    (*this)("format", std::string(format_version));
  }
  std::string end_file() const { return out + "}\n"; }

  template <class T>
  void operator()(const char* key, const T& value) {
    put_key(key);
    put(value);
  }

 private:
  void put_key(const char* key) { put_key(std::string(key)); }
  void put_key(const std::string& key) {
    if (out.back() != '{') out += depth_ == 0 ? ",\n " : ", ";
    out += quote_json_string(key) + ": ";
  }
  void put_text(const char* text) { out += text; }
  void open_object() {
    const bool in_list = out.back() == '[' || out[out.size() - 2] == ',';
    if (in_list && out.back() == ' ') out.pop_back();
    ++depth_;
    if (in_list) out.append(1, '\n').append(2 * depth_, ' ');
    out += '{';
  }
  void close_object() {
    out += '}';
    --depth_;
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_integral_v<T>) {
      out += std::to_string(value);
    } else if constexpr (std::is_enum_v<T>) {
      out += quote_json_string(name(value));
    } else {
      open_object();
      T::fields(value, *this);
      close_object();
    }
  }
  void put(bool value) { put_text(value ? "true" : "false"); }
  void put(double value) { out += base_detail::is_finite(value) ? text::exact(value) : "null"; }
  void put(const std::string& value) { out += quote_json_string(value); }
  void put(const CpuSet& cpus) { put_list(cpus); }
  template <class T>
  void put(const std::optional<T>& value) {
    value ? put(*value) : put_text("null");
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put_list(values);
  }
  template <class List>
  void put_list(const List& values) {
    put_text("[");
    for (const auto& value : values) {
      if (&value != &*values.begin()) put_text(", ");
      put(value);
    }
    put_text("]");
  }
  template <class T>
  void put(const Named<T>& values) {
    open_object();
    for (const auto& entry : values) {
      put_key(entry.name);
      put(entry.value);
    }
    close_object();
  }

  template <class Fields, class Value>
  void put(const records_detail::OpenRecord<Fields, Value>& record) {
    put(record.to_named());
  }

  std::size_t depth_ = 0;
};

}  // namespace pintick::report_detail

namespace pintick {

PINTICK_INLINE std::string to_json(const Report& report) {
  report_detail::JsonWriter writer;
  writer.begin_file();
  Report::fields(report, writer);
  return writer.end_file();
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
