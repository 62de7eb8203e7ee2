cmake_minimum_required(VERSION 4.4)

file(STRINGS include/pintick/base/version.hpp pintick_version_line REGEX " version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" pintick_version "${pintick_version_line}")
project(pintick VERSION ${pintick_version} LANGUAGES CXX)

option(PINTICK_BUILD_TOOLS "Build the command line and the MPI profiler" ${pintick_IS_TOP_LEVEL})
option(PINTICK_BUILD_BENCHMARKS "Build the comparisons with other tools" OFF)
option(PINTICK_INSTALL "Install the headers and the CMake package" ${pintick_IS_TOP_LEVEL})
option(PINTICK_INSTALL_LIBRARY "Build and install the prebuilt library" ${PINTICK_BUILD_TOOLS})
option(PINTICK_WERROR "Treat compiler warnings as errors" OFF)

if(pintick_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and the examples" ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2")
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_C_STANDARD 23)
  set(CMAKE_CXX_STANDARD 23)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
    "$<$<BOOL:${PINTICK_WERROR}>:-Werror>")
endif()

# The headers alone also compile under g++ 12, the host compiler of nvcc 13.
if(PINTICK_BUILD_TOOLS AND
   ((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
    (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)))
  message(FATAL_ERROR "pintick's tools need GCC 16 or clang 22, but ${CMAKE_CXX_COMPILER} is version "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CXX, or pass -DPINTICK_BUILD_TOOLS=OFF for the headers alone.")
endif()
# No source imports a module, and the scan would preprocess each file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(cmake/targets.cmake)

# Adds every directory under `parent` that has a CMakeLists.txt.
function(pintick_add_directories parent)
  file(GLOB lists CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    get_filename_component(directory "${list}" DIRECTORY)
    add_subdirectory("${directory}")
  endforeach()
endfunction()

if(PINTICK_BUILD_TOOLS)
  block()
    set(CMAKE_CXX_STANDARD 23)
    # To rewrite an RPATH at install time, CMake pads it with an empty entry, which the dynamic
    # linker reads as the working directory. With one RPATH for both trees there is no padding.
    set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
    set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
    # DT_RUNPATH yields to LD_LIBRARY_PATH. Some linkers default to DT_RPATH, which does not.
    add_link_options(LINKER:--enable-new-dtags)
    add_subdirectory(tools)
  endblock()
endif()
if(pintick_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PINTICK_BUILD_BENCHMARKS)
  pintick_add_directories("${PROJECT_SOURCE_DIR}/benchmarks")
endif()
if(PINTICK_INSTALL)
  include(cmake/install.cmake)
  if(pintick_IS_TOP_LEVEL)
    include(cmake/packages.cmake)
  endif()
endif()
