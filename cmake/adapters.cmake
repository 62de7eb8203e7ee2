# Defines an adapter target for each package that this machine has. The installed package includes
# this file too, so an install works with whichever MPI the user's project picks.

function(pintick_add_adapter name macro)
  if(NOT TARGET pintick::${name})
    add_library(pintick::${name} INTERFACE IMPORTED ${pintick_target_scope})
    target_compile_definitions(pintick::${name} INTERFACE ${macro})
    target_link_libraries(pintick::${name} INTERFACE pintick::core ${ARGN})
  endif()
endfunction()

function(pintick_leave_out what reason)
  if(NOT pintick_FIND_QUIETLY)
    message(STATUS "pintick: leaving out ${what}: ${reason}")
  endif()
endfunction()

pintick_add_adapter(kernels PINTICK_WITH_KERNELS)

find_path(PINTICK_HWLOC_INCLUDE_DIR hwloc.h HINTS ENV HWLOC_ROOT PATH_SUFFIXES include)
find_library(PINTICK_HWLOC_LIBRARY hwloc HINTS ENV HWLOC_ROOT PATH_SUFFIXES lib)
if(NOT PINTICK_HWLOC_INCLUDE_DIR OR NOT PINTICK_HWLOC_LIBRARY OR CMAKE_DISABLE_FIND_PACKAGE_hwloc)
  pintick_leave_out(pintick::hwloc "hwloc was not found; install it or set HWLOC_ROOT")
else()
  file(STRINGS "${PINTICK_HWLOC_INCLUDE_DIR}/hwloc.h" pintick_hwloc_api REGEX "^#define HWLOC_API_VERSION ")
  string(REGEX MATCH "0x[0-9a-fA-F]+" pintick_hwloc_api "${pintick_hwloc_api}")
  if(pintick_hwloc_api)
    math(EXPR pintick_hwloc_api "(${pintick_hwloc_api} >> 16) * 100 + ((${pintick_hwloc_api} >> 8) & 255)")
  endif()
  if(pintick_hwloc_api AND pintick_hwloc_api LESS 201)
    pintick_leave_out(pintick::hwloc
      "the hwloc in ${PINTICK_HWLOC_INCLUDE_DIR} is older than 2.1; install a newer one or set HWLOC_ROOT")
    # So that the next configuration looks again.
    unset(PINTICK_HWLOC_INCLUDE_DIR CACHE)
    unset(PINTICK_HWLOC_LIBRARY CACHE)
  else()
    pintick_add_adapter(hwloc PINTICK_WITH_HWLOC "${PINTICK_HWLOC_LIBRARY}")
    target_include_directories(pintick::hwloc INTERFACE "${PINTICK_HWLOC_INCLUDE_DIR}")
  endif()
endif()

# The packages' own targets are visible only in the directory that found them, which under
# FetchContent is not the user's. So the adapters carry the flags themselves.
find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  separate_arguments(pintick_openmp_flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
  pintick_add_adapter(omp PINTICK_WITH_OPENMP ${OpenMP_CXX_LIBRARIES})
  target_compile_options(pintick::omp INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${pintick_openmp_flags}>")
else()
  pintick_leave_out(pintick::omp "the compiler has no OpenMP")
endif()

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings")
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  pintick_add_adapter(mpi PINTICK_WITH_MPI)
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
    get_property(value TARGET MPI::MPI_CXX PROPERTY INTERFACE_${property})
    list(FILTER value EXCLUDE REGEX "^Threads::Threads$")
    set_property(TARGET pintick::mpi APPEND PROPERTY INTERFACE_${property} ${value})
  endforeach()
else()
  pintick_leave_out(pintick::mpi "MPI was not found; install it or set MPI_CXX_COMPILER")
endif()
