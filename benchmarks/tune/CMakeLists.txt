if(TARGET pintick::mpi)
  add_executable(guard_workloads guard_workloads.cpp)
  target_link_libraries(guard_workloads PRIVATE pintick::mpi)
endif()
