pintick_add_test(measure_test SOURCES clock_test.cpp scheduler_test.cpp loop_test.cpp evidence_test.cpp output_test.cpp
  open_record_test.cpp LINK pintick::omp)
pintick_add_test(measure_mpi_test SOURCES barrier_test.cpp LINK pintick::mpi RANKS 1 2 3 5)
pintick_register_test(measure_disturbance QUIET $<TARGET_FILE:measure_test> --no-skip "--test-case=a spinner*")
pintick_add_script_test(measure_quota quota.sh QUIET $<TARGET_FILE:measure_test>)
pintick_add_script_test(measure_throwing_body throwing_body.sh $<TARGET_FILE:measure_mpi_test>)
pintick_add_script_test(project_user_flags user_flags.sh "${MPI_CXX_COMPILER}")
