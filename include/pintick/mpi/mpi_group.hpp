#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/group/group.hpp"
#include "pintick/mpi/communicator.hpp"

namespace pintick::mpi_detail {

// The ranks of an MPI communicator.
class MpiGroup final : public group_detail::Group {
 public:
  // `comm` must outlive this object. Throws Error unless MPI is running.
  explicit MpiGroup(MPI_Comm comm);
  explicit MpiGroup(mpi::Communicator owned_comm);
  ~MpiGroup() override;

  // `group` must be an MpiGroup.
  static MPI_Comm get_comm(const Group& group) { return static_cast<const MpiGroup&>(group).comm_; }

  int rank() const override;
  int size() const override;
  int world_size() const override;
  std::string host_name() const override;
  void barrier() const override;
  void sleeping_barrier() const override;
  void reduce(std::span<double> values, group_detail::Operator operation) const override;
  std::string broadcast_bytes(std::string bytes, int root) const override;
  std::vector<std::string> gather_bytes(const std::string& bytes) const override;
  std::unique_ptr<Group> duplicate() const override;
  std::unique_ptr<Group> split(std::optional<int> color, int key) const override;
  std::unique_ptr<Group> split_by_host() const override;

 private:
  mpi::Communicator owned_comm_;
  MPI_Comm comm_;
};

}  // namespace pintick::mpi_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/mpi_group.ipp"
#endif
