#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/topology/job.hpp"
#include "pintick/topology/levels.hpp"

namespace pintick::report_detail {

// A column for each core and a row for each hardware thread, in 80 terminal columns.
class CpuMap {
 public:
  CpuMap(const topology_detail::HostView& host, bool colour);

  std::string str() const;

 private:
  struct Cell {
    int owner = 0;
    bool shared = false;
    double load = 0;  // In threads.
    std::string text;
  };

  static constexpr std::size_t columns = 80;
  static constexpr std::size_t label_width = 8;
  static constexpr double rounding = 1e-9;

  std::size_t index_of(int id) const;

  // A thread that may move fills up the least loaded of its CPUs, as the scheduler would have it.
  void occupy(const ThreadPlace& thread);

  std::string format_heading(const Cpu& cpu) const;

  static std::string pad_left(const std::string& text, std::size_t width);

  std::string format_cell(int id) const;

  // Breaks lines between L3 caches where it can.
  std::string draw(const topology_detail::Cpus& domain) const;

  // The first row names each core's first CPU. Its siblings are at the offset that heads their
  // row, or are named in a row of their own where the offset varies.
  std::string draw_line(const std::vector<topology_detail::Cpus>& cores) const;

  std::string format_legend() const;

  bool colour_;
  bool by_rank_;
  bool hybrid_ = false;
  topology_detail::Cpus cpus_;
  CpuSet ids_;
  std::vector<Cell> cells_;  // In the order of ids_.
  std::size_t width_ = 3;
};

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/cpu_map.ipp"
#endif
