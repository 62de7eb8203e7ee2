foreach(lab policies shared_core os_core first_touch false_sharing cache_knee)
  add_executable(lab_${lab} ${lab}.cpp)
  target_link_libraries(lab_${lab} PRIVATE pintick::compiled pintick::hwloc pintick::omp pintick::kernels)
endforeach()
add_executable(lab_synchronised_start synchronised_start.cpp)
target_link_libraries(lab_synchronised_start PRIVATE pintick::compiled pintick::hwloc pintick::mpi)
add_executable(lab_hybrid hybrid.cpp)
target_link_libraries(lab_hybrid PRIVATE pintick::compiled pintick::hwloc pintick::omp pintick::mpi)
target_link_libraries(lab_os_core PRIVATE Threads::Threads)

pintick_add_script_test(labs ../../tests/examples/labs.sh)
# Its ranks spin through a fixed count of samples, which takes far longer on shared cores.
pintick_add_script_test(lab_synchronised_start ../../tests/examples/labs.sh QUIET synchronised_start)
