# The compiled library, and the targets that link it: pintick::compiled, pintick::regions and
# pintick::fortran. The installed package includes this file too. There it imports the prebuilt
# archives, and the user's build compiles any that the install lacks.
#
# libpintick.a has all but the part that needs MPI, which is libpintick_mpi.a, one for each MPI. The
# linker takes only the members that a program calls, so a program links only its own packages.

if(TARGET pintick::compiled)
  return()
endif()
find_package(Threads REQUIRED)
set(pintick_cmake_dir "${CMAKE_CURRENT_LIST_DIR}")

# The packages that the code in `directory` needs. Its path names them.
function(pintick_get_packages directory result)
  set(packages "")
  if(directory MATCHES "(^|/)hwloc$|(mpi|doctor)/omp$")
    list(APPEND packages hwloc)
  endif()
  if(directory MATCHES "(^|/)omp(/|$)")
    list(APPEND packages omp)
  endif()
  if(directory MATCHES "^(mpi|doctor/mpi|kernels/comm)(/|$)")
    list(APPEND packages mpi)
  endif()
  set(${result} "${packages}" PARENT_SCOPE)
endfunction()

# Writes a source file for each directory of definitions whose packages were found. `result` gets
# those that need MPI if `with_mpi` is true, and else the others.
function(pintick_generate_sources with_mpi result)
  set(root "${pintick_include_dir}/pintick")
  file(GLOB_RECURSE definitions CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*.ipp")
  list(TRANSFORM definitions REPLACE "/[^/]+$" "" OUTPUT_VARIABLE directories)
  list(REMOVE_DUPLICATES directories)
  set(sources "")
  foreach(directory IN LISTS directories)
    pintick_get_packages(${directory} packages)
    if((with_mpi AND NOT "mpi" IN_LIST packages) OR (NOT with_mpi AND "mpi" IN_LIST packages)
       OR ("hwloc" IN_LIST packages AND NOT TARGET pintick::hwloc)
       OR ("omp" IN_LIST packages AND NOT TARGET pintick::omp))
      continue()
    endif()
    set(lines ${definitions})
    list(FILTER lines INCLUDE REGEX "^${directory}/[^/]+$")
    list(TRANSFORM lines REPLACE "(.+)" "#include \"pintick/\\1\"\n")
    list(JOIN lines "" content)
    string(REPLACE / _ name ${directory})
    set(source "${pintick_generated_dir}/${name}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "${content}" @ONLY)
    # The linker takes the first member that has a standard template, so those that need no package lead.
    if(packages)
      list(APPEND sources "${source}")
    else()
      list(PREPEND sources "${source}")
    endif()
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# An archive of the sources in ARGN. It has the packages' compile flags, but passes on no link flag.
function(pintick_add_archive target)
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_compile_definitions(${target} PRIVATE PINTICK_COMPILED)
  # With a section each, the linker can drop the functions that a program does not call.
  target_compile_options(${target} PRIVATE -fexceptions -ffunction-sections -fdata-sections)
  target_link_libraries(${target} PUBLIC pintick::core Threads::Threads)
  foreach(package hwloc omp)
    if(TARGET pintick::${package})
      target_link_libraries(${target} PRIVATE $<COMPILE_ONLY:pintick::${package}>)
    endif()
  endforeach()
  # As C++23 it would define the members of std::string that a C++20 program takes from libstdc++, and
  # the linker would take a member that needs MPI for them.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_STANDARD 20)
  # -O2 would spend most of its time on the standard containers of code that is never timed.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
  # Optimised even in a debug build, where they would otherwise be what the timings measure.
  set(timed ${ARGN})
  list(FILTER timed INCLUDE REGEX "/(region_runtime|kernels_node|kernels_omp|kernels_comm|kernels_comm_sweep|doctor_omp|mpi|stats)\\.cpp$")
  set_source_files_properties(${timed} PROPERTIES COMPILE_OPTIONS -O2)
endfunction()

# The MPI part, compiled with the mpi.h of the target `mpi`.
function(pintick_add_mpi_archive target mpi)
  pintick_generate_sources(ON sources)
  pintick_add_archive(${target} ${sources} ${ARGN})
  target_link_libraries(${target} PUBLIC pintick_library PRIVATE $<COMPILE_ONLY:${mpi}>)
endfunction()

function(pintick_import_archive target path)
  add_library(${target} STATIC IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${path}" IMPORTED_LINK_INTERFACE_LANGUAGES CXX)
  target_link_libraries(${target} INTERFACE pintick::core -pthread ${ARGN})
endfunction()

set(pintick_generated_dir "${CMAKE_CURRENT_BINARY_DIR}/pintick_sources")
if(EXISTS "${pintick_prebuilt_library}")
  pintick_import_archive(pintick_library "${pintick_prebuilt_library}")
else()
  pintick_generate_sources(OFF pintick_sources)
  pintick_add_archive(pintick_library ${pintick_sources} "${pintick_cmake_dir}/region_runtime.cpp")
  set_target_properties(pintick_library PROPERTIES OUTPUT_NAME pintick)
endif()

# pintick_library_ABI is the MPI part for each MPI that the tools are built for.
foreach(pintick_abi IN LISTS PINTICK_MPI_ABIS)
  pintick_add_mpi_archive(pintick_library_${pintick_abi} pintick_mpi::${pintick_abi}_headers)
  set_target_properties(pintick_library_${pintick_abi} PROPERTIES OUTPUT_NAME pintick_mpi
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/pintick/${pintick_abi}")
endforeach()

set(pintick_archives pintick_library)
if(TARGET pintick::mpi)
  get_property(pintick_flags TARGET pintick::mpi PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  get_property(pintick_definitions TARGET pintick::mpi PROPERTY INTERFACE_COMPILE_DEFINITIONS)
  list(TRANSFORM pintick_flags PREPEND -I)
  list(TRANSFORM pintick_definitions PREPEND -D)
  pintick_detect_mpi_abi("${pintick_flags};${pintick_definitions}" pintick_default_abi)
  set(pintick_prebuilt_mpi_library "${pintick_private_libdir}/${pintick_default_abi}/libpintick_mpi.a")
  if(pintick_default_abi IN_LIST PINTICK_MPI_ABIS)
    add_library(pintick_library_mpi ALIAS pintick_library_${pintick_default_abi})
  elseif(EXISTS "${pintick_prebuilt_library}" AND EXISTS "${pintick_prebuilt_mpi_library}")
    pintick_import_archive(pintick_library_mpi "${pintick_prebuilt_mpi_library}" pintick_library)
  else()
    pintick_add_mpi_archive(pintick_library_mpi pintick::mpi)
  endif()
  list(PREPEND pintick_archives pintick_library_mpi)
endif()

add_library(pintick::compiled INTERFACE IMPORTED GLOBAL)
target_compile_definitions(pintick::compiled INTERFACE PINTICK_COMPILED)
target_link_libraries(pintick::compiled INTERFACE ${pintick_archives})
# Under --as-needed the archives must precede the packages' libraries, in whatever order the user lists them.
set_target_properties(pintick::compiled PROPERTIES INTERFACE_LINK_LIBRARIES_DIRECT "${pintick_archives}")

# A project that wants only regions should not have to compile the whole library.
set(pintick_region_archive pintick_library)
if(NOT EXISTS "${pintick_prebuilt_library}" AND NOT PINTICK_INSTALL_LIBRARY)
  set(pintick_region_archive pintick_region_runtime)
  add_library(pintick_region_runtime STATIC EXCLUDE_FROM_ALL "${pintick_cmake_dir}/region_runtime.cpp")
  target_compile_options(pintick_region_runtime PRIVATE -O2 -fexceptions)
  target_link_libraries(pintick_region_runtime PUBLIC pintick::core Threads::Threads)
  set_target_properties(pintick_region_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

# The calls of region.h use MPI, hwloc and OpenMP only if the user's own target links them.
add_library(pintick::regions INTERFACE IMPORTED GLOBAL)
target_sources(pintick::regions INTERFACE "${pintick_cmake_dir}/region_control.cpp")
# A static library may hold the only copy with some package; see control/package_list.hpp. These are
# libraries and not options, which older projects do not pass on from a static library.
target_link_libraries(pintick::regions INTERFACE ${pintick_region_archive}
  -Wl,-u,pintick_detail_has_hwloc,-u,pintick_detail_has_openmp,-u,pintick_detail_has_mpi)

# A compiled module suits only the compiler that made it, so it is always built by the user.
if(CMAKE_Fortran_COMPILER_LOADED)
  set(pintick_module_dir "${CMAKE_CURRENT_BINARY_DIR}/pintick_modules")
  file(MAKE_DIRECTORY "${pintick_module_dir}")
  add_library(pintick_fortran_module STATIC EXCLUDE_FROM_ALL "${pintick_fortran_source}")
  set_target_properties(pintick_fortran_module PROPERTIES
    Fortran_MODULE_DIRECTORY "${pintick_module_dir}" POSITION_INDEPENDENT_CODE ON)
  add_library(pintick::fortran INTERFACE IMPORTED GLOBAL)
  target_include_directories(pintick::fortran INTERFACE "${pintick_module_dir}")
  target_link_libraries(pintick::fortran INTERFACE pintick_fortran_module pintick::regions)
endif()
