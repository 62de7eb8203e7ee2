#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "pintick/base/config.hpp"

namespace pintick {

// CPU numbers, and the length of a CPU list, stay below this. Linux itself stops at 8,192.
inline constexpr int max_cpus = 65536;

// Reads "3,1,8-11" or "0-15:2" and keeps the order given.
std::vector<int> parse_cpu_list(std::string_view list);

// A set of the operating system's CPU numbers, iterated in ascending order.
class CpuSet {
 public:
  CpuSet() = default;
  CpuSet(std::initializer_list<int> cpus);
  explicit CpuSet(std::vector<int> cpus);
  static CpuSet parse(std::string_view list);

  std::vector<int>::const_iterator begin() const { return cpus_.begin(); }
  std::vector<int>::const_iterator end() const { return cpus_.end(); }
  std::size_t size() const { return cpus_.size(); }
  bool empty() const { return cpus_.empty(); }
  int front() const { return cpus_.front(); }
  int back() const { return cpus_.back(); }
  bool contains(int cpu) const;
  bool contains(const CpuSet& other) const { return (other - *this).empty(); }

  void insert(int cpu);

  CpuSet operator|(const CpuSet& other) const;
  CpuSet operator&(const CpuSet& other) const { return filter(other, true); }
  CpuSet operator-(const CpuSet& other) const { return filter(other, false); }
  bool operator==(const CpuSet& other) const = default;

  // "0-3,8", as taskset and the kernel write it.
  std::string str() const;

 private:
  CpuSet filter(const CpuSet& other, bool keep_shared) const;

  std::vector<int> cpus_;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/base/cpu_set.ipp"
#endif
