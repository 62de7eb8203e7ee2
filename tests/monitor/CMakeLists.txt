# The scripts compile these themselves. This lets the compiler and the lint see them.
add_library(monitor_programs_checked OBJECT call_tree.c mpi_job.c names.cpp serial_job.c)
target_compile_definitions(monitor_programs_checked PRIVATE _GNU_SOURCE LARGE_TLS WITH_GEMM)
target_include_directories(monitor_programs_checked SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
target_compile_options(monitor_programs_checked PRIVATE -fopenmp $<$<COMPILE_LANGUAGE:C>:-std=c23>)

foreach(script deadlock endings flame_graph join stacks transparency)
  pintick_add_script_test(monitor_${script} ${script}.sh)
endforeach()
