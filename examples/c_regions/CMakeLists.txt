add_executable(c_regions c_regions.c)
target_link_libraries(c_regions PRIVATE pintick::compiled pintick::regions pintick::mpi pintick::hwloc)
# Its only C++ is pintick's pinning and reporting, which is never timed and is slow to optimise.
target_compile_options(c_regions PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
