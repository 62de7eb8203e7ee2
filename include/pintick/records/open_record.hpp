#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "pintick/base/config.hpp"
#include "pintick/base/enum_names.hpp"
#include "pintick/base/named.hpp"

namespace pintick::records_detail {

// The value of a typed field for an entry. Text that does not parse gives an empty field.
inline void parse_entry(double entry, std::optional<double>& field) { field = entry; }
inline void parse_entry(const std::string& entry, std::string& field) { field = entry; }
inline void parse_entry(const std::string& entry, std::optional<std::string>& field) {
  field = entry;
}
inline void parse_entry(const std::string& entry, bool& field) { field = entry != "no"; }
inline void parse_entry(const std::string& entry, std::optional<bool>& field) {
  field = entry != "no";
}
void parse_entry(const std::string& entry, std::optional<int>& field);
// Accepts a binary prefix, as in "4 MiB".
void parse_entry(const std::string& entry, std::optional<double>& field);
template <class Enum>
  requires std::is_enum_v<Enum>
void parse_entry(const std::string& entry, std::optional<Enum>& field) {
  field = from_name<Enum>(entry);
}

// The entry for a typed field that is not empty.
inline void format_entry(const std::optional<double>& field, double& entry) {
  entry = field.value_or(0);
}
inline void format_entry(const std::string& field, std::string& entry) { entry = field; }
inline void format_entry(const std::optional<std::string>& field, std::string& entry) {
  entry = field.value_or("");
}
inline void format_entry(bool field, std::string& entry) { entry = field ? "yes" : "no"; }
inline void format_entry(const std::optional<bool>& field, std::string& entry) {
  format_entry(field.value_or(false), entry);
}
void format_entry(const std::optional<int>& field, std::string& entry);
void format_entry(const std::optional<double>& field, std::string& entry);
template <class Enum>
  requires std::is_enum_v<Enum>
void format_entry(const std::optional<Enum>& field, std::string& entry) {
  entry = name(field.value_or(Enum{}));
}

// A JSON object of strings or numbers with an open set of keys. The keys that pintick reads back
// are the typed members of `Fields`, and its code uses only those. A member that is empty is
// absent from the object. Any other key is a label, which is kept, shown and saved.
//
// Programs and file readers use the interface of Named<Value>, which covers both kinds of key.
template <class Fields, class Value>
class OpenRecord : public Fields {
 public:
  using Entry = typename Named<Value>::Entry;

  // Iterates over a copy of the entries.
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;
    using pointer = const Entry*;
    using reference = const Entry&;

    Iterator() = default;
    explicit Iterator(Named<Value> entries) : entries_(std::move(entries)) {}

    reference operator*() const { return entries_.begin()[static_cast<difference_type>(index_)]; }
    pointer operator->() const { return &**this; }
    Iterator& operator++() {
      ++index_;
      return *this;
    }
    Iterator operator++(int) {
      Iterator previous = *this;
      ++index_;
      return previous;
    }
    bool operator==(const Iterator& other) const {
      return entries_.size() - index_ == other.entries_.size() - other.index_;
    }

   private:
    Named<Value> entries_;
    std::size_t index_ = 0;
  };

  OpenRecord() = default;
  OpenRecord(std::initializer_list<Entry> entries) {
    for (const Entry& entry : entries) set(entry.name, entry.value);
  }
  OpenRecord(const Named<Value>& entries) {
    for (const Entry& entry : entries) set(entry.name, entry.value);
  }
  template <class OtherFields>
  OpenRecord(const OpenRecord<OtherFields, Value>& other) : OpenRecord(other.to_named()) {}
  operator Named<Value>() const { return to_named(); }

  void set(const std::string& name, const Value& value) {
    entries_.set(name, value);
    const auto assign = [&](std::string_view key, auto& field) {
      if (key == name) parse_entry(value, field);
    };
    Fields::fields(*this, assign);
  }
  // Removes a label. To remove a typed member, reset it.
  void erase_label(std::string_view name) { entries_.erase(name); }
  bool has(std::string_view name) const { return to_named().has(name); }
  Value get(std::string_view name, const Value& fallback = {}) const {
    return to_named().get(name, fallback);
  }

  Iterator begin() const { return Iterator(to_named()); }
  Iterator end() const { return {}; }
  std::size_t size() const { return to_named().size(); }
  bool empty() const { return size() == 0; }

  // The keys that were given to `set`, in that order, and then the other members that have values.
  Named<Value> to_named() const {
    Named<Value> result = entries_;
    const auto update = [&]<class Field>(std::string_view key, const Field& field) {
      Field parsed{};
      if (entries_.has(key)) parse_entry(entries_.get(key), parsed);
      if (parsed == field) return;  // An unchanged entry keeps its spelling.
      if (field == Field{}) return result.erase(key);
      Value value{};
      format_entry(field, value);
      result.set(std::string(key), value);
    };
    Fields::fields(*this, update);
    return result;
  }

  // For passing between ranks. Files hold to_named().
  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    Fields::fields(self, visit);
    visit("entries", self.entries_);
  }

 private:
  Named<Value> entries_;  // As given to `set`. A typed member that differs takes precedence.
};

}  // namespace pintick::records_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/open_record.ipp"
#endif
