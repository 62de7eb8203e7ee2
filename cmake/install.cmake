# The headers, the CMake package, the prebuilt library and their pkg-config files.

include(CMakePackageConfigHelpers)

set(pintick_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/pintick")
install(DIRECTORY include/pintick DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${pintick_fortran_source}" DESTINATION "${CMAKE_INSTALL_DATADIR}/pintick")
install(TARGETS pintick_core EXPORT pintick_targets)
install(EXPORT pintick_targets NAMESPACE pintick:: FILE core.cmake DESTINATION "${pintick_package_dir}")

string(REGEX MATCH "^[0-9]+" pintick_compiler_major_version "${CMAKE_CXX_COMPILER_VERSION}")
set(pintick_missing_packages "")
foreach(pintick_package hwloc omp)
  if(NOT TARGET pintick::${pintick_package})
    string(APPEND pintick_missing_packages " ${pintick_package}")
  endif()
endforeach()
configure_package_config_file(cmake/pintickConfig.cmake.in "${PROJECT_BINARY_DIR}/pintickConfig.cmake"
  INSTALL_DESTINATION "${pintick_package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_DATADIR PINTICK_PRIVATE_LIBDIR)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/pintickConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/adapters.cmake cmake/mpi_abi.cmake cmake/library.cmake
  cmake/region_runtime.cpp cmake/region_control.cpp
  "${PROJECT_BINARY_DIR}/pintickConfig.cmake" "${PROJECT_BINARY_DIR}/pintickConfigVersion.cmake"
  DESTINATION "${pintick_package_dir}")

# Relative to the .pc file, so that `cmake --install --prefix` and a moved install both work.
foreach(directory INCLUDEDIR LIBDIR DATADIR BINDIR)
  file(RELATIVE_PATH pintick_pc_to_${directory}
    "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${directory}}")
endforeach()
configure_file(cmake/pintick.pc.in pintick.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/pintick.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")

if(NOT PINTICK_INSTALL_LIBRARY)
  return()
endif()

# ARGN goes to install().
function(pintick_install_pc name description requires cflags libs)
  configure_file(cmake/library.pc.in pintick-${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/pintick-${name}.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig" ${ARGN})
endfunction()

# C and Fortran programs have no C++ file for control/, so each of its headers is a member of an
# archive, and the package's pkg-config file asks the linker for it.
function(pintick_generate_control_source header result)
  set(${result} "${pintick_generated_dir}/control_${header}.cpp" PARENT_SCOPE)
  file(CONFIGURE OUTPUT "${pintick_generated_dir}/control_${header}.cpp"
    CONTENT "#include \"pintick/control/${header}.hpp\"\n" @ONLY)
endfunction()

# C and Fortran compilers do not link the C++ library by themselves.
set(pintick_system_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER pintick_system_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(APPEND pintick_system_libraries ${CMAKE_DL_LIBS})
list(JOIN pintick_system_libraries " -l" pintick_system_libraries)

pintick_generate_control_source(entry_points pintick_source)
target_sources(pintick_library PRIVATE "${pintick_source}")
set_target_properties(pintick_library PROPERTIES EXCLUDE_FROM_ALL OFF)
install(TARGETS pintick_library)
pintick_install_pc(compiled "The prebuilt library, for C, C++ and Fortran" pintick
  -DPINTICK_COMPILED "-lpintick -l${pintick_system_libraries} -pthread")

# An archive of their own, since pintick::regions always asks for their symbols.
function(pintick_install_package name package cflags libs)
  if(TARGET pintick::${name})
    pintick_generate_control_source(with_${package} source)
    pintick_add_archive(pintick_${name} "${source}")
    set_target_properties(pintick_${name} PROPERTIES EXCLUDE_FROM_ALL OFF)
    install(TARGETS pintick_${name})
    string(TOUPPER ${package} macro)
    pintick_install_pc(${name} "The prebuilt library with ${package}" pintick-compiled "-DPINTICK_WITH_${macro} ${cflags}"
      "-Wl,-u,pintick_detail_has_${package} -lpintick_${name} ${libs}")
  endif()
endfunction()
cmake_path(GET PINTICK_HWLOC_LIBRARY PARENT_PATH pintick_hwloc_directory)
# libpintick.a calls hwloc, but follows it on the link line. This is one word, which pkg-config keeps whole.
pintick_install_package(hwloc hwloc "-I${PINTICK_HWLOC_INCLUDE_DIR}"
  "-L${pintick_hwloc_directory} -Wl,--push-state,--no-as-needed,-lhwloc,--pop-state")
pintick_install_package(omp openmp "${OpenMP_CXX_FLAGS}" "${OpenMP_CXX_FLAGS}")

# pintick-ABI for each MPI, and pintick-mpi for the default one. MPI's compiler wrappers bring its flags.
pintick_generate_control_source(with_mpi pintick_source)
foreach(pintick_abi IN LISTS PINTICK_MPI_ABIS)
  pintick_add_archive(pintick_control_${pintick_abi} "${pintick_source}")
  target_link_libraries(pintick_control_${pintick_abi} PRIVATE $<COMPILE_ONLY:pintick_mpi::${pintick_abi}_headers>)
  set_target_properties(pintick_control_${pintick_abi} PROPERTIES OUTPUT_NAME pintick_mpi_control
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/pintick/${pintick_abi}")
  foreach(pintick_target pintick_library_${pintick_abi} pintick_control_${pintick_abi})
    set_target_properties(${pintick_target} PROPERTIES EXCLUDE_FROM_ALL OFF)
    pintick_add_mpi_part(${pintick_target} ${pintick_abi})
  endforeach()
  set(pintick_directory "\${pcfiledir}/${pintick_pc_to_BINDIR}/../lib/pintick/${pintick_abi}")
  pintick_install_pc(${pintick_abi} "The prebuilt library with the MPI ABI ${pintick_abi}" pintick-compiled
    -DPINTICK_WITH_MPI "-L${pintick_directory} -Wl,-u,pintick_detail_has_mpi -lpintick_mpi_control -lpintick_mpi"
    COMPONENT mpi_${pintick_abi})
  if(pintick_abi STREQUAL pintick_default_abi)
    pintick_install_pc(mpi "The prebuilt library with the default MPI" pintick-${pintick_abi} "" "")
  endif()
endforeach()
