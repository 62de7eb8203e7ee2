find_path(PINTICK_LIBDW_INCLUDE_DIR elfutils/libdwfl.h)
find_library(PINTICK_LIBDW_LIBRARY dw)
find_library(PINTICK_LIBELF_LIBRARY elf)
if(NOT TARGET pintick OR NOT PINTICK_LIBDW_INCLUDE_DIR OR NOT PINTICK_LIBDW_LIBRARY OR NOT PINTICK_LIBELF_LIBRARY)
  pintick_leave_out("the profiler" "it needs the command line and elfutils' libdw")
  return()
endif()
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  pintick_leave_out("the profiler" "its thunks need x86-64 or aarch64, not ${CMAKE_SYSTEM_PROCESSOR}")
  return()
endif()
find_package(Threads REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/pintick")
include_directories("${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/tools")
add_compile_definitions("PINTICK_RELEASE=\"${PROJECT_VERSION}\"")

# A module that is loaded into the application; interface.hpp says why there are several. It exports
# only the symbols that match `entry_point`. All others are local, those of the C++ runtime and GNU
# unique symbols included, so neither side can bind to the other's copy.
function(pintick_add_profiler_module name entry_point)
  add_library(${name} MODULE ${ARGN})
  set(version_script "${CMAKE_CURRENT_BINARY_DIR}/${name}.map")
  file(CONFIGURE OUTPUT "${version_script}" CONTENT "{ global: ${entry_point}; local: *; };\n")
  target_link_libraries(${name} PRIVATE Threads::Threads)
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc
    "LINKER:--version-script=${version_script},-z,defs,--as-needed,--gc-sections")
endfunction()

# A module that must not need the C++ library (see agent/loader.cpp), though exceptions pass through
# it. Bound at load time, it needs no stack for the dynamic linker in a thread that has little.
function(pintick_omit_cxx_runtime module)
  target_compile_options(${module} PRIVATE -fno-exceptions -fno-threadsafe-statics -funwind-tables -ffunction-sections)
  target_compile_definitions(${module} PRIVATE PINTICK_COMPILED _GLIBCXX_NO_ASSERTIONS)
  target_link_options(${module} PRIVATE -nostdlib++ LINKER:-z,now)
  target_link_libraries(${module} PRIVATE pintick::core)
endfunction()

# As one translation unit, so that a hook can inline its counters.
file(GLOB sources CONFIGURE_DEPENDS agent/*.cpp)
pintick_add_profiler_module(pintick_profile __gmon_start__ ${sources})
pintick_omit_cxx_runtime(pintick_profile)
target_compile_options(pintick_profile PRIVATE -ftls-model=initial-exec)
set_target_properties(pintick_profile PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS pintick_profile DESTINATION "${PINTICK_PRIVATE_LIBDIR}")
add_dependencies(pintick pintick_profile)

# How the ranks of a job find each other.
add_library(pintick_profiler_job STATIC job/job_id.cpp job/rendezvous.cpp)
target_include_directories(pintick_profiler_job INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/tools")
target_compile_definitions(pintick_profiler_job PUBLIC PINTICK_COMPILED)
target_link_libraries(pintick_profiler_job PUBLIC pintick_library)

# Each directory is one translation unit, since most of a file's compile time is its headers.
add_library(pintick_monitor_parts STATIC)
foreach(directory code process report .)
  file(GLOB sources CONFIGURE_DEPENDS monitor/${directory}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  string(REPLACE . ranks group ${directory})
  target_sources(pintick_monitor_parts PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(pintick_monitor_parts PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_options(pintick_monitor_parts PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
target_include_directories(pintick_monitor_parts SYSTEM PUBLIC "${PINTICK_LIBDW_INCLUDE_DIR}")
target_link_libraries(pintick_monitor_parts PUBLIC pintick_html pintick_profiler_job pintick::hwloc
  "${PINTICK_LIBDW_LIBRARY}" "${PINTICK_LIBELF_LIBRARY}" Threads::Threads)

find_path(PINTICK_ZYDIS_INCLUDE_DIR Zydis/SharedTypes.h)
find_library(PINTICK_ZYDIS_LIBRARY Zydis)
include(CheckCXXSymbolExists)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND PINTICK_ZYDIS_INCLUDE_DIR AND PINTICK_ZYDIS_LIBRARY)
  block()
    set(CMAKE_REQUIRED_INCLUDES "${PINTICK_ZYDIS_INCLUDE_DIR}")
    set(CMAKE_REQUIRED_LIBRARIES "${PINTICK_ZYDIS_LIBRARY}")
    check_cxx_symbol_exists(ZydisDecoderDecodeFull Zydis/Zydis.h PINTICK_HAS_ZYDIS_4)
  endblock()
endif()
if(PINTICK_HAS_ZYDIS_4)
  target_compile_definitions(pintick_monitor_parts PUBLIC PINTICK_HAS_ZYDIS)
  target_include_directories(pintick_monitor_parts SYSTEM PUBLIC "${PINTICK_ZYDIS_INCLUDE_DIR}")
  target_link_libraries(pintick_monitor_parts PUBLIC "${PINTICK_ZYDIS_LIBRARY}")
else()
  pintick_leave_out("the profiler's analysis of hot loops" "it needs x86-64 and Zydis 4")
endif()

add_executable(pintick-monitor monitor/main.cpp)
target_compile_options(pintick-monitor PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
target_link_libraries(pintick-monitor PRIVATE pintick_monitor_parts)
# A cluster's modules put any C++ runtime first on the library path.
target_link_options(pintick-monitor PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
set_target_properties(pintick-monitor PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
install(TARGETS pintick-monitor DESTINATION "${PINTICK_PRIVATE_LIBDIR}")
add_dependencies(pintick pintick-monitor)

# Links `module` to a copy of the static library `archive` in which the references to MPI are weak.
function(pintick_link_weakened module archive)
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/${archive}_weak.a")
  add_custom_command(OUTPUT "${copy}" DEPENDS ${archive} VERBATIM
    COMMAND "${CMAKE_OBJCOPY}" --wildcard --weaken-symbol=MPI_* --weaken-symbol=PMPI_*
            --weaken-symbol=OMPI_* --weaken-symbol=ompi_* $<TARGET_FILE:${archive}> "${copy}")
  # objcopy cannot change the symbols of LTO objects.
  target_compile_options(${archive} PRIVATE -fno-lto)
  target_sources(${module} PRIVATE "${copy}")
  target_link_libraries(${module} PRIVATE "${copy}")
endfunction()

# These have MPI's header but not its library: a second MPI in the process would crash it. With weak
# references they load while MPI is outside the global scope, and the agent then binds them.
foreach(abi IN LISTS PINTICK_MPI_ABIS)
  foreach(name timers queries)
    set(module pintick_${name}_${abi})
    add_library(${module}_archive STATIC mpi/${name}.cpp)
    target_link_libraries(${module}_archive PRIVATE pintick_mpi::${abi}_headers)
    pintick_add_profiler_module(${module} pintick_module* mpi/version.cpp)
    pintick_link_weakened(${module} ${module}_archive)
    target_link_options(${module} PRIVATE LINKER:--undefined=pintick_module)
    set_target_properties(${module} PROPERTIES OUTPUT_NAME pintick_${name})
    pintick_add_mpi_part(${module} ${abi})
    add_dependencies(pintick_profile ${module})
  endforeach()
  pintick_omit_cxx_runtime(pintick_timers_${abi})
  pintick_omit_cxx_runtime(pintick_timers_${abi}_archive)
  target_compile_options(pintick_queries_${abi}_archive PRIVATE -O0)
  target_link_libraries(pintick_queries_${abi}_archive PRIVATE pintick_profiler_job)
  pintick_link_weakened(pintick_queries_${abi} pintick_library_${abi})
  target_link_libraries(pintick_queries_${abi} PRIVATE pintick_profiler_job)
endforeach()
