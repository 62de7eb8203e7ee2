pintick_add_test(studies_test LINK pintick_study
  SOURCES launches_test.cpp scaling_test.cpp timers_test.cpp)
pintick_add_script_test(case_f case_f.sh)

add_executable(planted_work planted_work.cpp)
target_link_libraries(planted_work PRIVATE pintick::mpi)
pintick_add_script_test(studies_real_launches real_launches.sh QUIET $<TARGET_FILE:planted_work>)
