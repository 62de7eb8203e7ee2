add_library(pintick_core INTERFACE)
add_library(pintick::core ALIAS pintick_core)
set_target_properties(pintick_core PROPERTIES EXPORT_NAME core)
target_compile_features(pintick_core INTERFACE cxx_std_20)
target_include_directories(pintick_core INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# The GPU drivers are opened at run time, and glibc before 2.34 keeps dlopen apart.
target_link_libraries(pintick_core INTERFACE ${CMAKE_DL_LIBS})

set(pintick_target_scope GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/adapters.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/mpi_abi.cmake")

# Relative to the prefix. The tools look there, whatever the system calls its library directory.
set(PINTICK_PRIVATE_LIBDIR "${CMAKE_INSTALL_BINDIR}/../lib/pintick")
cmake_path(NORMAL_PATH PINTICK_PRIVATE_LIBDIR)

if(PINTICK_BUILD_TOOLS OR PINTICK_INSTALL_LIBRARY)
  include("${CMAKE_CURRENT_LIST_DIR}/mpi_implementations.cmake")
endif()

# Our own examples and tests use Fortran where there is a compiler.
if(pintick_IS_TOP_LEVEL AND BUILD_TESTING)
  include(CheckLanguage)
  check_language(Fortran)
  enable_language(C)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
endif()

set(pintick_include_dir "${PROJECT_SOURCE_DIR}/include")
set(pintick_fortran_source "${PROJECT_SOURCE_DIR}/tools/fortran/pintick.f90")
include("${CMAKE_CURRENT_LIST_DIR}/library.cmake")
