#pragma once

#include <climits>
#include <cstddef>
#include <utility>

#include "pintick/base/error.hpp"
#include "pintick/group/sleep.hpp"
#include "pintick/mpi/mpi_group.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi_detail {

PINTICK_INLINE MpiGroup::MpiGroup(MPI_Comm comm) : comm_(comm) {
  if (!mpi::running())
    throw Error("MPI is not running; call this between MPI_Init and MPI_Finalize");
}

PINTICK_INLINE MpiGroup::MpiGroup(mpi::Communicator owned_comm)
    : owned_comm_(std::move(owned_comm)), comm_(owned_comm_) {}

PINTICK_INLINE MpiGroup::~MpiGroup() = default;

PINTICK_INLINE int MpiGroup::rank() const { return mpi::rank(comm_); }

PINTICK_INLINE int MpiGroup::size() const { return mpi::size(comm_); }

PINTICK_INLINE int MpiGroup::world_size() const { return mpi::size(MPI_COMM_WORLD); }

PINTICK_INLINE std::string MpiGroup::host_name() const { return mpi::host_name(); }

PINTICK_INLINE void MpiGroup::barrier() const { MPI_Barrier(comm_); }

PINTICK_INLINE void MpiGroup::sleeping_barrier() const {
  constexpr double poll_interval_seconds = 2e-3;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(comm_, &request);
  for (int is_complete = 0; !is_complete;) {
    MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
    if (!is_complete) group_detail::sleep_for(poll_interval_seconds);
  }
}

PINTICK_INLINE void MpiGroup::reduce(std::span<double> values,
                                     group_detail::Operator operation) const {
  using enum group_detail::Operator;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE,
                operation == sum ? MPI_SUM : (operation == min ? MPI_MIN : MPI_MAX), comm_);
}

PINTICK_INLINE std::string MpiGroup::broadcast_bytes(std::string bytes, int root) const {
  auto length = static_cast<long long>(bytes.size());
  MPI_Bcast(&length, 1, MPI_LONG_LONG, root, comm_);
  if (length > INT_MAX) throw mpi::AgreedError("cannot broadcast more than 2 GiB; use fewer ranks");
  bytes.resize(static_cast<std::size_t>(length));
  MPI_Bcast(bytes.data(), static_cast<int>(length), MPI_BYTE, root, comm_);
  return bytes;
}

PINTICK_INLINE std::vector<std::string> MpiGroup::gather_bytes(const std::string& bytes) const {
  auto total = static_cast<long long>(bytes.size());
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_LONG_LONG, MPI_SUM, comm_);
  if (total > INT_MAX) throw mpi::AgreedError("cannot gather more than 2 GiB; use fewer ranks");

  const bool is_root = rank() == 0;
  int length = static_cast<int>(bytes.size());
  std::vector<int> lengths(is_root ? static_cast<std::size_t>(size()) : 0);
  MPI_Gather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, comm_);
  std::vector<int> offsets(lengths.size());
  for (std::size_t i = 1; i < offsets.size(); ++i) offsets[i] = offsets[i - 1] + lengths[i - 1];
  std::string buffer(is_root ? static_cast<std::size_t>(total) : 0, '\0');
  MPI_Gatherv(bytes.data(), length, MPI_BYTE, buffer.data(), lengths.data(), offsets.data(),
              MPI_BYTE, 0, comm_);

  std::vector<std::string> parts(lengths.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i].assign(buffer.data() + offsets[i], static_cast<std::size_t>(lengths[i]));
  return parts;
}

PINTICK_INLINE std::unique_ptr<group_detail::Group> MpiGroup::duplicate() const {
  return std::make_unique<MpiGroup>(mpi::Communicator::same_ranks(comm_));
}

PINTICK_INLINE std::unique_ptr<group_detail::Group> MpiGroup::split(std::optional<int> color,
                                                                    int key) const {
  mpi::Communicator part = mpi::Communicator::split(comm_, color.value_or(MPI_UNDEFINED), key);
  if (part.empty()) return nullptr;
  return std::make_unique<MpiGroup>(std::move(part));
}

PINTICK_INLINE std::unique_ptr<group_detail::Group> MpiGroup::split_by_host() const {
  return std::make_unique<MpiGroup>(mpi::Communicator::same_host(comm_));
}

}  // namespace pintick::mpi_detail
PINTICK_DETAIL_END_UNTIMED
