# The ABI of the mpi.h that `compile_flags` select, or an empty string.
function(pintick_detect_mpi_abi compile_flags result)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${compile_flags} -x c -E -dM -include mpi.h /dev/null
    OUTPUT_VARIABLE macros ERROR_QUIET)
  set(abi "")
  # The standard ABI of MPI 5 has other constants than the implementation's own.
  if(NOT macros MATCHES "#define MPI_ABI_VERSION +[1-9]")
    if(macros MATCHES "#define OPEN_MPI ")
      set(abi openmpi)
    elseif(macros MATCHES "#define MPICH(_NAME)? ")
      set(abi mpich)
    endif()
  endif()
  set(${result} "${abi}" PARENT_SCOPE)
endfunction()
