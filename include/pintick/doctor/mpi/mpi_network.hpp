#pragma once

#include "pintick/base/config.hpp"
#include "pintick/doctor/network.hpp"

namespace pintick::doctor_detail {

// Its members take groups that are MpiGroups.
const Network& get_mpi_network();

}  // namespace pintick::doctor_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/doctor/mpi/mpi_network.ipp"
#endif
