find_path(PINTICK_SMPI_INCLUDE_DIR smpi_helpers.h PATH_SUFFIXES smpi)
find_library(PINTICK_SIMGRID_LIBRARY simgrid)

# What every simulated rank runs on: its host's operating system, and MPI. The flags are smpicxx's,
# given to ordinary targets so that they have dependencies and are linted.
function(pintick_add_simgrid_host)
  set(support "${PROJECT_SOURCE_DIR}/tests/support")
  # The library's MPI part is compiled once with SimGrid's mpi.h. All else comes from libpintick.a.
  file(GLOB definitions CONFIGURE_DEPENDS "${pintick_include_dir}/pintick/mpi/*.ipp"
    "${pintick_include_dir}/pintick/doctor/mpi/*.ipp" "${pintick_include_dir}/pintick/kernels/comm/*.ipp"
    "${pintick_include_dir}/pintick/kernels/comm/sweep/*.ipp")
  list(TRANSFORM definitions REPLACE "(.+)" "#include \"\\1\"\n")
  list(JOIN definitions "" content)
  set(mpi_part "${CMAKE_CURRENT_BINARY_DIR}/simgrid_mpi_part.cpp")
  file(CONFIGURE OUTPUT "${mpi_part}" CONTENT "${content}" @ONLY)
  set_source_files_properties("${mpi_part}" PROPERTIES COMPILE_OPTIONS -O0)
  add_library(simgrid_host OBJECT "${support}/simgrid_os.cpp" "${support}/simgrid_mpi.cpp" "${mpi_part}")
  target_compile_definitions(simgrid_host PUBLIC PINTICK_COMPILED)
  set_target_properties(simgrid_host PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(simgrid_host SYSTEM PUBLIC "${PINTICK_SMPI_INCLUDE_DIR}")
  # Without -fno-gnu-unique all ranks would share the statics of inline functions.
  target_compile_options(simgrid_host PUBLIC "SHELL:-include smpi_helpers.h" -ffunction-sections
    $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  target_link_libraries(simgrid_host PUBLIC pintick_library "${PINTICK_SIMGRID_LIBRARY}")
  # Exporting only main lets what the program defines win over the libraries' own. SimGrid copies
  # and loads the program once for each rank, so it is kept small.
  target_link_options(simgrid_host INTERFACE -s LINKER:--gc-sections LINKER:-z,defs
    "LINKER:--version-script=${support}/simgrid_exports.map")
endfunction()

# pintick_add_simgrid_program(NAME SOURCES ... [LINK ...] [OPTIMISED]) builds an MPI program for
# `simulate` in simgrid.sh, or nothing where SimGrid is missing. Do not link pintick::mpi.
function(pintick_add_simgrid_program name)
  cmake_parse_arguments(program "OPTIMISED" "" "SOURCES;LINK" ${ARGN})
  if(NOT PINTICK_SMPI_INCLUDE_DIR OR NOT PINTICK_SIMGRID_LIBRARY)
    return()
  endif()
  if(NOT TARGET simgrid_host)
    pintick_add_simgrid_host()
  endif()
  add_library(${name} MODULE ${program_SOURCES})
  target_compile_definitions(${name} PRIVATE PINTICK_WITH_MPI)
  target_compile_options(${name} PRIVATE $<IF:$<BOOL:${program_OPTIMISED}>,-O2,-O0>)
  target_link_libraries(${name} PRIVATE simgrid_host ${program_LINK})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/simgrid")
endfunction()
