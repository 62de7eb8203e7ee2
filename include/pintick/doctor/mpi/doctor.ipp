#pragma once

#include "pintick/doctor/mpi/doctor.hpp"
#include "pintick/doctor/mpi/mpi_network.hpp"
#include "pintick/mpi/mpi_group.hpp"
#include "pintick/os/affinity/affinity.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi {

PINTICK_INLINE Report doctor(MPI_Comm comm, const DoctorOptions& options) {
  doctor_detail::Doctor survey(mpi_detail::MpiGroup(comm), &doctor_detail::get_mpi_network(),
                               options, thread_cpus());
  return survey.run({}, [] {});
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
