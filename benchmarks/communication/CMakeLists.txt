if(TARGET pintick::mpi)
  add_executable(plain_loop plain_loop.cpp)
  target_link_libraries(plain_loop PRIVATE pintick::mpi)
  add_executable(clock_benchmark clock_benchmark.cpp)
  target_link_libraries(clock_benchmark PRIVATE pintick::compiled pintick::mpi)
endif()

include("${PROJECT_SOURCE_DIR}/tests/support/simgrid.cmake")
pintick_add_simgrid_program(scale_benchmark SOURCES scale_benchmark.cpp OPTIMISED)
