# The script compiles its own copies for each MPI. This target lets the compiler and the lint see it.
add_library(hostile_checked OBJECT hostile.cpp)
target_compile_options(hostile_checked PRIVATE -O0)
target_link_libraries(hostile_checked PRIVATE pintick::mpi)

pintick_add_test(rendezvous_test SOURCES rendezvous_test.cpp LINK pintick_profiler_job)

set(runtime $<TARGET_FILE:pintick_library>)
pintick_add_script_test(noninterference_hostile hostile.sh ${runtime} "${MPI_CXX_COMPILER}")
pintick_add_script_test(noninterference_hostile_mpich hostile.sh ${runtime} mpicxx.mpich)
foreach(script streams signals hosts full_disk)
  pintick_add_script_test(noninterference_${script} ${script}.sh ${runtime} "${MPI_CXX_COMPILER}")
endforeach()
