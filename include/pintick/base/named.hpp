#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/base/config.hpp"

namespace pintick {

// A few values by name, in the order they were set. A JSON object in a result file.
template <class Value>
class Named {
 public:
  struct Entry {
    std::string name;
    Value value;
  };

  Named() = default;
  Named(std::initializer_list<Entry> entries) : entries_(entries) {}

  void set(const std::string& name, const Value& value) {
    const std::size_t index = find_index(name);
    if (index == size()) entries_.push_back({name, value});
    entries_[index].value = value;
  }
  bool has(std::string_view name) const { return find_index(name) < size(); }
  Value get(std::string_view name, const Value& fallback = {}) const {
    const std::size_t index = find_index(name);
    return index < size() ? entries_[index].value : fallback;
  }

  void erase(std::string_view name) {
    const std::size_t index = find_index(name);
    if (index < size()) entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(index));
  }

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

 private:
  std::size_t find_index(std::string_view name) const {
    std::size_t index = 0;
    while (index < size() && entries_[index].name != name) ++index;
    return index;
  }

  std::vector<Entry> entries_;
};

// Text by name, such as the settings of a series.
using Tags = Named<std::string>;
// SI values. A name's ending tells the text writer its unit: seconds, bytes, share or per_second.
using Metrics = Named<double>;

}  // namespace pintick
