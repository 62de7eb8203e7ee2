#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pintick/group/group.hpp"
#include "pintick/os/procfs/proc.hpp"

namespace pintick::cli {

// A group of one rank, without MPI. Every collective returns the rank's own data.
class SingleProcess final : public group_detail::Group {
 public:
  int rank() const override { return 0; }
  int size() const override { return 1; }
  int world_size() const override { return 1; }
  std::string host_name() const override { return os_detail::host_name(); }

  void barrier() const override {}
  void sleeping_barrier() const override {}
  void reduce(std::span<double> /*values*/, group_detail::Operator /*operation*/) const override {}
  std::string broadcast_bytes(std::string bytes, int /*root*/) const override { return bytes; }
  std::vector<std::string> gather_bytes(const std::string& bytes) const override { return {bytes}; }

  std::unique_ptr<Group> duplicate() const override { return std::make_unique<SingleProcess>(); }
  std::unique_ptr<Group> split(std::optional<int> color, int /*key*/) const override {
    return color ? duplicate() : nullptr;
  }
  std::unique_ptr<Group> split_by_host() const override { return duplicate(); }
};

}  // namespace pintick::cli
