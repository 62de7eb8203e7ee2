if(TARGET pintick::fortran)
  find_package(MPI QUIET COMPONENTS Fortran)
  find_package(OpenMP QUIET COMPONENTS Fortran)
endif()
if(NOT MPI_Fortran_HAVE_F08_MODULE OR NOT OpenMP_Fortran_FOUND)
  message(STATUS "pintick: leaving out the plane-wave example: it needs Fortran with MPI and OpenMP")
  return()
endif()
# Without pintick::omp, which would bring a second OpenMP runtime if the C++ and Fortran compilers
# differ, each rank is pinned to its CPUs as a whole.
add_executable(plane_wave plane_wave.f90)
target_link_libraries(plane_wave PRIVATE
  pintick::compiled pintick::fortran pintick::mpi pintick::hwloc MPI::MPI_Fortran OpenMP::OpenMP_Fortran)
# Its only C++ is pintick's pinning and reporting, which is never timed and is slow to optimise.
target_compile_options(plane_wave PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
