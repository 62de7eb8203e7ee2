#pragma once

#include <cstdint>
#include <optional>

#include "pintick/base/config.hpp"

// Shows whether MPI moves its payload over TCP, which neither its settings nor its libraries do.
namespace pintick::os_detail {

// What this process's open TCP sockets have received so far. A closed socket's bytes are lost, so
// read it before MPI_Finalize. Empty if the kernel does not tell.
std::optional<std::uint64_t> tcp_bytes_received();

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/tcp_bytes.ipp"
#endif
