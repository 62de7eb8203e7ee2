#pragma once

#include "agent/mpi_library.hpp"
#include "interface.hpp"

namespace pintick::profiler {

// Loads the timers for the ABI of `mpi`. Null, with `refusal` filled in, if there are none that
// fit.
const Timers* load_timers(const MpiLibrary& mpi, MpiRefusal& refusal);

// The same for the queries. It logs the cause of a failure.
const Queries* load_queries(const MpiLibrary& mpi);

}  // namespace pintick::profiler
