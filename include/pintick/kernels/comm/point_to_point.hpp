#pragma once

#include <cstddef>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/payload.hpp"
#include "pintick/mpi/communicator.hpp"

// Each rank works with its setting's peer, and the lower rank of the two sends first.
namespace pintick::mpi {

// A ping-pong of blocking messages, as osu_latency.
class Latency : comm_detail::KernelBase {
 public:
  static constexpr KernelInfo info{"latency", Timing::round_trip, 1, 1, 4 << 20};
  static Footprint footprint(std::size_t bytes, int) { return {bytes, bytes}; }
  using KernelBase::KernelBase;

  void operator()() {
    if (rank_ < peer_) send();
    MPI_Recv(receive_.next(bytes_), count_, MPI_BYTE, peer_, 0, comm_, MPI_STATUS_IGNORE);
    if (rank_ > peer_) send();
  }

  bool check();

 private:
  void send() { MPI_Send(send_.next(bytes_), count_, MPI_BYTE, peer_, 0, comm_); }
};

// A window of non-blocking sends. One way, the receiver then acknowledges it.
template <bool both_ways>
class Window : comm_detail::KernelBase {
 public:
  static constexpr KernelInfo info{both_ways ? "bibandwidth" : "bandwidth",
                                   both_ways ? Timing::two_way_rate : Timing::one_way_rate, 1, 1,
                                   4 << 20};
  static Footprint footprint(std::size_t bytes, int) { return {bytes, bytes}; }

  explicit Window(const KernelSetting& setting)
      : KernelBase(setting),
        window_(setting.window),
        requests_(2 * static_cast<std::size_t>(window_)) {}

  void operator()() { transfer(window_); }

  bool check() {
    const comm_detail::Payload expected(peer_, rank_, bytes_);
    char* const arrived = receive_.peek(bytes_);
    if (sends()) comm_detail::Payload(rank_, peer_, bytes_).write(send_.peek(bytes_));
    if (receives()) expected.spoil(arrived);
    transfer(1);
    return !receives() || expected.matches(arrived);
  }

 private:
  bool sends() const { return both_ways || rank_ < peer_; }
  bool receives() const { return both_ways || rank_ > peer_; }

  void transfer(int messages) {
    MPI_Request* request = requests_.data();
    for (int i = 0; receives() && i < messages; ++i) {
      MPI_Irecv(receive_.next(bytes_), count_, MPI_BYTE, peer_, 0, comm_, request++);
    }
    for (int i = 0; sends() && i < messages; ++i) {
      MPI_Isend(send_.next(bytes_), count_, MPI_BYTE, peer_, 0, comm_, request++);
    }
    MPI_Waitall(static_cast<int>(request - requests_.data()), requests_.data(),
                MPI_STATUSES_IGNORE);
    char acknowledgement = 0;
    if (!sends()) MPI_Send(&acknowledgement, 1, MPI_BYTE, peer_, 1, comm_);
    if (!receives()) MPI_Recv(&acknowledgement, 1, MPI_BYTE, peer_, 1, comm_, MPI_STATUS_IGNORE);
  }

  int window_;
  std::vector<MPI_Request> requests_;
};

// Windows from the lower rank to the higher, as osu_bw.
using Bandwidth = Window<false>;
// Windows both ways at once, as osu_bibw.
using Bibandwidth = Window<true>;

// Bandwidth under the name that it has in a sweep over pairs.
struct Multipair : Bandwidth {
  static constexpr KernelInfo info{"multipair", Timing::one_way_rate, 1, 1, 4 << 20};
  using Bandwidth::Bandwidth;
};

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/point_to_point.ipp"
#endif
