#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/named.hpp"

// Records as bytes, for passing between the ranks of one job. Not a file format.
namespace pintick::base_detail {

template <class T>
inline constexpr bool is_scalar_field = std::is_arithmetic_v<T> || std::is_enum_v<T>;

struct Packer {
  std::string bytes;

  template <class T>
  void operator()(const char*, const T& value) {
    put(value);
  }
  template <class T>
  void put(const T& value) {
    if constexpr (is_scalar_field<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      T::fields(value, *this);
    }
  }
  void put(const std::string& value) {
    put(value.size());
    bytes += value;
  }
  void put(const CpuSet& cpus) { put(std::vector<int>(cpus.begin(), cpus.end())); }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(values.size());
    for (const T& value : values) put(value);
  }
  template <class T>
  void put(const Named<T>& values) {
    put(values.size());
    for (const auto& entry : values) {
      put(entry.name);
      put(entry.value);
    }
  }
};

struct Unpacker {
  const char* next;

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }
  template <class T>
  void operator()(const char*, T& value) {
    get(value);
  }
  template <class T>
  void get(T& value) {
    if constexpr (is_scalar_field<T>) {
      std::memcpy(&value, next, sizeof value);
      next += sizeof value;
    } else {
      T::fields(value, *this);
    }
  }
  void get(std::string& value) {
    const auto size = take<std::size_t>();
    value.assign(next, size);
    next += size;
  }
  void get(CpuSet& cpus) { cpus = CpuSet(take<std::vector<int>>()); }
  template <class T>
  void get(std::optional<T>& value) {
    value.reset();
    if (take<bool>()) value = take<T>();
  }
  template <class T>
  void get(std::vector<T>& values) {
    values.resize(take<std::size_t>());
    for (T& value : values) get(value);
  }
  template <class T>
  void get(Named<T>& values) {
    values = {};
    for (auto remaining = take<std::size_t>(); remaining > 0; --remaining) {
      const auto name = take<std::string>();
      values.set(name, take<T>());
    }
  }
};

template <class T>
std::string pack(const T& value) {
  Packer packer;
  packer.put(value);
  return std::move(packer.bytes);
}

template <class T>
T unpack(const char* bytes) {
  return Unpacker{bytes}.take<T>();
}

}  // namespace pintick::base_detail
