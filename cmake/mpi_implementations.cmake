# Finds the machine's MPI implementations, so that what needs MPI is built once for each ABI.
#
# PINTICK_MPI_COMPILERS (cache)  The compiler wrappers to query; of two with one ABI the first is used.
#                                Empty means the wrapper that FindMPI found, then Debian's two.
# PINTICK_MPI_ABIS               The ABIs found, in that order:
#                                  openmpi  Open MPI 3 to 5 (libmpi.so.40) and its derivatives
#                                  mpich    MPICH and its derivatives: Intel MPI, MVAPICH, Cray MPICH
# For each ABI:
#   pintick_mpi::ABI_headers     Imported target with mpi.h, without the C++ bindings.
#   pintick_mpi::ABI             The same, and the C library.
#   PINTICK_MPI_ABI_COMPILER     The wrapper, as in PINTICK_MPI_mpich_COMPILER.
#   PINTICK_MPI_ABI_MPIEXEC      The launcher next to the wrapper; false if there is none.
#   mpi_ABI                      The build target, and the install component, of all parts for that ABI.
#
# pintick_add_mpi_part(TARGET ABI) makes an executable or a module such a part. It goes to
# lib/pintick/ABI/, in both the build tree and the install.

set(PINTICK_MPI_COMPILERS "" CACHE STRING "MPI compiler wrappers to build the tools for; empty for the defaults")

function(pintick_add_mpi_part target abi)
  set(directory "${PROJECT_BINARY_DIR}/lib/pintick/${abi}")
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${directory}" RUNTIME_OUTPUT_DIRECTORY "${directory}")
  add_dependencies(mpi_${abi} ${target})
  install(TARGETS ${target} DESTINATION "${PINTICK_PRIVATE_LIBDIR}/${abi}" COMPONENT mpi_${abi})
endfunction()

# The flags that `wrapper` adds. None if it has no -show: Cray's wrappers are the project's compiler.
function(pintick_query_mpi_flags wrapper result)
  execute_process(COMMAND "${wrapper}" -show
    OUTPUT_VARIABLE command RESULT_VARIABLE status ERROR_QUIET OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(flags "")
  if(status EQUAL 0)
    separate_arguments(flags UNIX_COMMAND "${command}")
    list(POP_FRONT flags)
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(pintick_import_mpi abi flags)
  set(include_directories "")
  set(definitions OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  set(library_directories "")
  set(library_names "")
  set(link_options "")
  foreach(flag IN LISTS flags)
    if(flag MATCHES "^-I(.+)")
      list(APPEND include_directories "${CMAKE_MATCH_1}")
    elseif(flag MATCHES "^-D(.+)")
      list(APPEND definitions "${CMAKE_MATCH_1}")
    elseif(flag MATCHES "^-L(.+)")
      list(APPEND library_directories "${CMAKE_MATCH_1}")
    elseif(flag MATCHES "^-l(.+)")
      list(APPEND library_names "${CMAKE_MATCH_1}")
    elseif(flag MATCHES "^(-pthread|-Wl,--allow-shlib-undefined)$")
      list(APPEND link_options "${flag}")
    endif()
  endforeach()
  # The C++ and Fortran bindings: other implementations of the same ABI may lack them.
  list(FILTER library_names EXCLUDE REGEX "cxx$|fort$")
  set(libraries "")
  foreach(name IN LISTS library_names)
    unset(library)
    find_library(library ${name} PATHS ${library_directories} NO_DEFAULT_PATH NO_CACHE)
    if(NOT library)
      set(library ${name})
    endif()
    list(APPEND libraries "${library}")
  endforeach()
  # Open MPI's wrappers also name directories that do not exist, which an imported target may not.
  add_library(pintick_mpi::${abi}_headers INTERFACE IMPORTED GLOBAL)
  foreach(directory IN LISTS include_directories)
    if(IS_DIRECTORY "${directory}")
      target_include_directories(pintick_mpi::${abi}_headers INTERFACE "${directory}")
    endif()
  endforeach()
  target_compile_definitions(pintick_mpi::${abi}_headers INTERFACE ${definitions})
  add_library(pintick_mpi::${abi} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(pintick_mpi::${abi} INTERFACE pintick_mpi::${abi}_headers ${libraries})
  target_link_options(pintick_mpi::${abi} INTERFACE ${link_options})
endfunction()

function(pintick_find_mpi_implementations)
  set(names ${PINTICK_MPI_COMPILERS})
  if(NOT names AND NOT CMAKE_DISABLE_FIND_PACKAGE_MPI)
    set(names ${MPI_CXX_COMPILER} mpicc.openmpi mpicc.mpich)
  endif()
  set(abis "")
  foreach(name IN LISTS names)
    unset(wrapper)
    set(abi "")
    find_program(wrapper "${name}" NO_CACHE)
    if(wrapper)
      pintick_query_mpi_flags("${wrapper}" flags)
      set(compile_flags ${flags})
      list(FILTER compile_flags INCLUDE REGEX "^-[ID].")
      pintick_detect_mpi_abi("${compile_flags}" abi)
    endif()
    if(PINTICK_MPI_COMPILERS AND NOT wrapper)
      message(FATAL_ERROR "PINTICK_MPI_COMPILERS names ${name}, which was not found")
    elseif(PINTICK_MPI_COMPILERS AND NOT abi)
      message(FATAL_ERROR
        "PINTICK_MPI_COMPILERS names ${name}, which gives no mpi.h with the ABI of Open MPI or MPICH")
    elseif(abi AND NOT abi IN_LIST abis)
      message(STATUS "pintick: building for the MPI ABI ${abi} with ${wrapper}")
      list(APPEND abis ${abi})
      pintick_import_mpi(${abi} "${flags}")
      add_custom_target(mpi_${abi})
      cmake_path(GET wrapper PARENT_PATH directory)
      cmake_path(GET wrapper EXTENSION suffix)
      unset(launcher)
      find_program(launcher mpiexec${suffix} PATHS "${directory}" NO_DEFAULT_PATH NO_CACHE)
      set(PINTICK_MPI_${abi}_COMPILER "${wrapper}" PARENT_SCOPE)
      set(PINTICK_MPI_${abi}_MPIEXEC "${launcher}" PARENT_SCOPE)
    endif()
  endforeach()
  set(PINTICK_MPI_ABIS "${abis}" PARENT_SCOPE)
endfunction()

pintick_find_mpi_implementations()
