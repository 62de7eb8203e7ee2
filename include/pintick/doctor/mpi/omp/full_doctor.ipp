#pragma once

#include <utility>

#include "pintick/doctor/mpi/mpi_network.hpp"
#include "pintick/doctor/mpi/omp/full_doctor.hpp"
#include "pintick/doctor/omp/full_survey.hpp"
#include "pintick/mpi/mpi_group.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::mpi {

PINTICK_INLINE Report doctor(MPI_Comm comm, const Machine& machine, const Plan& plan,
                             DoctorOptions options) {
  return doctor_detail::run_full_survey(mpi_detail::MpiGroup(comm),
                                        &doctor_detail::get_mpi_network(), machine, plan,
                                        std::move(options));
}

}  // namespace pintick::mpi
PINTICK_DETAIL_END_UNTIMED
