find_package(CLI11 QUIET)
foreach(needed pintick::hwloc pintick::omp CLI11::CLI11 pintick_html)
  if(NOT TARGET ${needed})
    pintick_leave_out("the command line" "it needs ${needed}")
    return()
  endif()
endforeach()

# Commands register themselves, so a new one is a new file and nothing else. Those that may run
# under MPI are linked into the executable and into each ABI's module; see mpi_loader.hpp.
file(GLOB shared_sources CONFIGURE_DEPENDS bench/*.cpp reference/*.cpp)
foreach(name check checkpoint dispatch doctor interruption output parser placement_options progress world)
  list(APPEND shared_sources "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp")
endforeach()
file(GLOB executable_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM executable_sources ${shared_sources})
file(GLOB module_sources CONFIGURE_DEPENDS mpi/*.cpp)

add_library(pintick_commands OBJECT ${shared_sources})
target_include_directories(pintick_commands PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(pintick_commands PUBLIC
  pintick_html pintick::hwloc pintick::omp pintick::kernels CLI11::CLI11 ${CMAKE_DL_LIBS})
target_compile_options(pintick_commands PUBLIC -fPIC -fno-semantic-interposition -ffunction-sections)
# Timed kernels come from the library and from mpi/, but for the two that are templates.
set_source_files_properties(bench/noise.cpp bench/core_latency.cpp PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
set(command_optimisation $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
target_compile_options(pintick_commands PRIVATE ${command_optimisation})
# A cluster's modules put any C++ runtime first on the library path.
target_link_options(pintick_commands INTERFACE
  -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--gc-sections)
target_precompile_headers(pintick_commands PRIVATE precompiled.hpp)
# CLI11 takes most of a minute to optimise, and parsing is never hot.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_executable(pintick ${executable_sources})
target_link_libraries(pintick PRIVATE pintick_commands)
target_compile_options(pintick PRIVATE ${command_optimisation})
target_precompile_headers(pintick REUSE_FROM pintick_commands)
set_target_properties(pintick PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS pintick)

foreach(abi IN LISTS PINTICK_MPI_ABIS)
  set(module pintick_commands_${abi})
  add_library(${module} MODULE ${module_sources})
  target_link_libraries(${module} PRIVATE
    pintick_library_${abi} pintick_commands pintick_mpi::${abi}_headers)
  target_link_options(${module} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/mpi/exports.map")
  set_target_properties(${module} PROPERTIES OUTPUT_NAME pintick_commands)
  pintick_add_mpi_part(${module} ${abi})
  add_dependencies(pintick ${module})

  # The manifest has pintick's version, and the directory of the MPI library to fall back on.
  get_target_property(libraries pintick_mpi::${abi} INTERFACE_LINK_LIBRARIES)
  list(FILTER libraries INCLUDE REGEX "/libmpi[^/]*$")
  set(library_directory "")
  if(libraries)
    list(GET libraries 0 library)
    file(REAL_PATH "${library}" library)
    cmake_path(GET library PARENT_PATH library_directory)
  endif()
  set(manifest "${PROJECT_BINARY_DIR}/lib/pintick/${abi}/commands.manifest")
  file(CONFIGURE OUTPUT "${manifest}" CONTENT "${PROJECT_VERSION}\n${library_directory}\n")
  install(FILES "${manifest}" DESTINATION "${PINTICK_PRIVATE_LIBDIR}/${abi}" COMPONENT mpi_${abi})
endforeach()

# The program writes these from its own option tables, so it must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT pintick.1 pintick.bash DEPENDS pintick
    COMMAND pintick --generate man > pintick.1
    COMMAND pintick --generate bash > pintick.bash)
  add_custom_target(pintick_reference ALL DEPENDS pintick.1 pintick.bash)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/pintick.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/pintick.bash" RENAME pintick
    DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
endif()
