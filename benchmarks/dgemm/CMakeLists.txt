# Debian keeps each threading variant in a directory of its own.
set(directory "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
find_library(PINTICK_OPENBLAS openblas PATHS "${directory}/openblas-openmp" NO_DEFAULT_PATH)
find_library(PINTICK_BLIS blis PATHS "${directory}/blis-openmp" NO_DEFAULT_PATH)
if(NOT PINTICK_OPENBLAS OR NOT PINTICK_BLIS OR NOT TARGET pintick::omp OR NOT TARGET pintick::hwloc)
  pintick_leave_out("the DGEMM benchmark" "it needs libopenblas-openmp-dev and libblis-openmp-dev")
  return()
endif()
add_executable(dgemm_benchmark dgemm_benchmark.cpp)
target_compile_options(dgemm_benchmark PRIVATE -O2)
target_compile_definitions(dgemm_benchmark PRIVATE
  OPENBLAS_LIBRARY="${PINTICK_OPENBLAS}" BLIS_LIBRARY="${PINTICK_BLIS}")
target_link_libraries(dgemm_benchmark PRIVATE
  pintick::compiled pintick::kernels pintick::omp pintick::hwloc ${CMAKE_DL_LIBS})
