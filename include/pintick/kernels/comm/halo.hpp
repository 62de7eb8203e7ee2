#pragma once

#include <cstddef>

#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/payload.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/description.hpp"

namespace pintick::mpi {

// Ranks form a periodic grid, and each swaps a face of the given size with both neighbours along
// every axis. Along an axis that is one rank long, a rank is its own neighbour.
template <int dimensions = 3>
class Halo : comm_detail::KernelBase {
  static_assert(dimensions >= 1, "a grid has at least one axis");

 public:
  static constexpr KernelInfo info{"halo", Timing::between_syncs,    1, 1, 1 << 20,
                                   false,  Operation::point_to_point};
  static Footprint footprint(std::size_t bytes, int) { return {faces * bytes, faces * bytes}; }

  explicit Halo(const KernelSetting& setting) : KernelBase(setting) {
    int extents[std::size_t{dimensions}] = {};
    MPI_Dims_create(ranks_, dimensions, extents);
    int stride = 1;
    for (int axis = dimensions - 1; axis >= 0; --axis) {
      const int extent = extents[axis];
      const int position = rank_ / stride % extent;
      neighbours_[2 * axis] = rank_ + ((position + extent - 1) % extent - position) * stride;
      neighbours_[2 * axis + 1] = rank_ + ((position + 1) % extent - position) * stride;
      stride *= extent;
    }
  }

  void operator()() {
    char* const out = send_.next(faces * bytes_);
    char* const in = receive_.next(faces * bytes_);
    MPI_Request requests[2 * faces];
    for (std::size_t face = 0; face < faces; ++face) {
      MPI_Irecv(in + face * bytes_, count_, MPI_BYTE, neighbours_[face], tag(opposite(face)), comm_,
                &requests[face]);
    }
    for (std::size_t face = 0; face < faces; ++face) {
      MPI_Isend(out + face * bytes_, count_, MPI_BYTE, neighbours_[face], tag(face), comm_,
                &requests[faces + face]);
    }
    MPI_Waitall(4 * dimensions, requests, MPI_STATUSES_IGNORE);
  }

  bool check() {
    char* const out = send_.peek(faces * bytes_);
    char* const in = receive_.peek(faces * bytes_);
    for (std::size_t face = 0; face < faces; ++face) {
      comm_detail::Payload(rank_, tag(face), bytes_).write(out + face * bytes_);
      expected(face).spoil(in + face * bytes_);
    }
    (*this)();
    for (std::size_t face = 0; face < faces; ++face) {
      if (!expected(face).matches(in + face * bytes_)) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t faces = 2 * std::size_t{dimensions};

  static std::size_t opposite(std::size_t face) { return face ^ 1; }
  static int tag(std::size_t face) { return static_cast<int>(face); }
  comm_detail::Payload expected(std::size_t face) const {
    return {neighbours_[face], tag(opposite(face)), bytes_};
  }

  int neighbours_[faces] = {};
};

}  // namespace pintick::mpi
