pintick_add_script_test(project_layers layers.sh)
pintick_add_script_test(project_catalogue catalogue.sh "${CMAKE_CXX_COMPILER}")
pintick_add_script_test(project_public_names public_names.sh)
pintick_add_script_test(project_rerun rerun.sh)
pintick_add_script_test(project_single_header single_header.sh "${CMAKE_CXX_COMPILER}" "${MPI_CXX_COMPILER}")
pintick_add_script_test(project_package package.sh)
pintick_add_script_test(project_cpack cpack.sh)
pintick_add_script_test(project_reference reference.sh)
pintick_add_script_test(project_library library.sh "${CMAKE_CXX_COMPILER}" $<TARGET_FILE:ranks>)
pintick_add_script_test(project_misuse misuse.sh "${CMAKE_CXX_COMPILER}")
pintick_add_script_test(project_docs docs.sh "${MPI_CXX_COMPILER}")
pintick_add_script_test(project_command_line command_line.sh)

# Scripts and Makefiles build these. They are listed so that the lint knows their flags.
add_library(built_elsewhere OBJECT EXCLUDE_FROM_ALL consumer/pinned_dgemm.cpp consumer/with_regions.cpp)
target_link_libraries(built_elsewhere PRIVATE pintick::hwloc pintick::omp pintick::mpi pintick::kernels)
add_library(built_elsewhere_with_mpi OBJECT EXCLUDE_FROM_ALL
  ../regions/calls.c ../../examples/plane_wave/pintick_runtime.cpp)
target_link_libraries(built_elsewhere_with_mpi PRIVATE pintick::core MPI::MPI_CXX)
