#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/topology/machine.hpp"

namespace pintick::cli {

// The GPUs that a rank may take, in sets of one or more, and the variable that hides the rest.
class GpuChoice {
 public:
  // A rank takes `requested_count` GPUs, or else as many of srun's `per_task` as it sees, and
  // at least one. Throws Error if it sees too few.
  GpuChoice(const Machine& machine, std::optional<int> requested_count, int per_task);

  // Each set as one device, whose `pci` names it.
  const std::vector<Device>& sets() const { return sets_; }
  void show_only(const std::string& set) const;

 private:
  std::vector<Device> sets_;
  std::vector<std::string> lists_;  // Each set as the variable's value.
  std::vector<const char*> variables_;
};

}  // namespace pintick::cli
