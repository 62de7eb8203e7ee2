pintick_add_simgrid_program(plane_waves SOURCES plane_waves.cpp LINK Threads::Threads)
add_executable(lattice lattice.cpp)
target_compile_options(lattice PRIVATE -O0)
target_link_libraries(lattice PRIVATE pintick::compiled pintick::mpi)

# Case A is in doctor/: a noisy core in one_host.sh, and a slow card in simulated_faults.sh.
foreach(case b c e)
  pintick_add_script_test(case_${case}_simulated case_${case}.sh)
endforeach()
pintick_add_script_test(case_d case_d.sh QUIET $<TARGET_FILE:lattice> $<TARGET_FILE:fake_gpu_driver>)
