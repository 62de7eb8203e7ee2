# A user's project. It takes pintick from PINTICK_GIT_URL if that is set, and else from an install.
cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

if(PINTICK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(pintick GIT_REPOSITORY "${PINTICK_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(pintick)
else()
  find_package(pintick 0.1 REQUIRED COMPONENTS hwloc omp mpi kernels)
endif()

add_executable(first_result ../../../examples/single_header/first_result.cpp)
target_link_libraries(first_result pintick::core)
set(packages pintick::hwloc pintick::omp pintick::mpi pintick::kernels)
if(PINTICK_GIT_URL)
  # single_header.sh builds pinned_dgemm.cpp header-only.
  add_executable(with_packages with_packages.cpp)
  target_link_libraries(with_packages ${packages})
else()
  target_link_libraries(first_result pintick::compiled)
  add_executable(pinned_dgemm pinned_dgemm.cpp)
  target_link_libraries(pinned_dgemm ${packages})
  # Listed last, which must not matter to a linker that drops unused libraries.
  target_link_libraries(pinned_dgemm pintick::compiled)
  target_link_options(pinned_dgemm PRIVATE LINKER:--as-needed)
endif()
add_executable(with_regions with_regions.cpp)
target_link_libraries(with_regions pintick::regions)
