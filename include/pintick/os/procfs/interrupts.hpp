#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/core_noise.hpp"

namespace pintick::os_detail {

// The text of /proc/interrupts: a row for each source, and a column for each online CPU.
class InterruptTable {
 public:
  explicit InterruptTable(const std::string& table);

  // Fills in what `noise.cpu` has taken since `earlier`.
  void count_since(const InterruptTable& earlier, CoreNoise& noise) const;

 private:
  struct Source {
    std::string id;
    bool is_device = false;
    std::string name{};
    std::vector<double> counts{};
  };

  void add_source(const std::vector<std::string>& tokens);

  const Source* find(const std::string& id, std::size_t likely_row) const;

  std::vector<std::string> cpus_;
  std::vector<Source> sources_;
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/interrupts.ipp"
#endif
