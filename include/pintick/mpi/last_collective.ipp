#pragma once

#include <cstdio>
#include <cstring>
#include <ctime>

#include "pintick/mpi/communicator.hpp"
#include "pintick/mpi/last_collective.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi {

PINTICK_INLINE void pause_before_finalize() {
  // One build serves every version of an ABI, so mpi.h cannot tell which library runs.
  char description[MPI_MAX_LIBRARY_VERSION_STRING] = "";
  int length = 0;
  MPI_Get_library_version(description, &length);
  if (std::strstr(description, "ch4:ucx") == nullptr) return;
  int major_version = 0;  // It stays 0 for a derivative, whose MPICH version is unknown.
  int minor_version = 0;
  // NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-string-to-number-conversion)
  std::sscanf(description, "MPICH Version: %4d.%4d", &major_version, &minor_version);
  if (major_version > 4 || (major_version == 4 && minor_version >= 2)) return;
  timespec remaining{0, 200'000'000};  // Longer than a time slice.
  while (nanosleep(&remaining, &remaining) != 0) continue;
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
