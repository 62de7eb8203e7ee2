pintick_add_test(comm_test SOURCES global_clock_test.cpp sweep_test.cpp LINK pintick::mpi RANKS 1 2 3 5)
foreach(ranks 1 2 3 5)
  pintick_register_test(comm_late_rank_${ranks} QUIET bash "${PROJECT_SOURCE_DIR}/tests/support/launch.sh"
    ${ranks} $<TARGET_FILE:comm_test> --no-skip "--test-case=a global start names*")
endforeach()
pintick_add_test(comm_schedule_test SOURCES schedule_test.cpp LINK pintick::mpi)
pintick_add_simgrid_program(comm_simulated SOURCES simulated.cpp)

pintick_add_script_test(comm_simgrid simgrid.sh)
pintick_add_script_test(comm_hosts hosts.sh QUIET $<TARGET_FILE:comm_test>)
pintick_add_script_test(comm_bench bench.sh)
pintick_add_script_test(comm_own_cores own_cores.sh QUIET)
pintick_add_script_test(comm_long_run long_run.sh QUIET)
