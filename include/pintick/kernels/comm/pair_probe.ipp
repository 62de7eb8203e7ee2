#pragma once

#include <climits>

#include "pintick/kernels/comm/pair_probe.hpp"

namespace pintick::mpi {

PINTICK_INLINE PairProbe::PairProbe(MPI_Comm comm, std::size_t bytes) : bytes_(bytes) {
  agree(comm, [&] {
    if (bytes < small_bytes || bytes > INT_MAX) throw Error("probe with 8 bytes to under 2 GiB");
    buffers_.emplace(Bandwidth::footprint(bytes, 2));
  });
  comm_ = Communicator::same_ranks(comm);
}

PINTICK_INLINE Point PairProbe::latency(int peer, double seconds, int samples) {
  constexpr int round_trips = 8;
  const Summary time =
      sample<Latency>({comm_, small_bytes, *buffers_, 1, peer}, round_trips, seconds, samples);
  return records_detail::time_point(small_bytes, time, 2);
}

PINTICK_INLINE Point PairProbe::bandwidth(int peer, double seconds, int samples, int window) {
  if (window < 1) throw Error("a window holds at least one message");
  const Summary time =
      sample<Bandwidth>({comm_, bytes_, *buffers_, window, peer}, 1, seconds, samples);
  const double moved = static_cast<double>(bytes_) * window;
  return records_detail::rate_point(static_cast<double>(bytes_), time, moved);
}

}  // namespace pintick::mpi
