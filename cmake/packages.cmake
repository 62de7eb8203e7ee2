# The manual, the modulefile, the target `installable`, and CPack's tarball and Debian package.

install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
# The manual links to the examples beside it. Container images often drop that directory, so the copy
# that the tutorials use is apart from it.
foreach(directory "${CMAKE_INSTALL_DOCDIR}" "${CMAKE_INSTALL_DATADIR}/pintick")
  install(DIRECTORY examples DESTINATION "${directory}" USE_SOURCE_PERMISSIONS
    REGEX "/CMakeLists.txt$|/plane_wave/plane_wave$|/pintick-tune$|\\.(o|mod)$" EXCLUDE)
endforeach()

set(pintick_modulefile_directory "${CMAKE_INSTALL_DATADIR}/modulefiles/pintick")
file(RELATIVE_PATH pintick_modulefile_to_prefix "/${pintick_modulefile_directory}" /)
configure_file(cmake/modulefile.tcl.in modulefile.tcl @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/modulefile.tcl" DESTINATION "${pintick_modulefile_directory}" RENAME ${PROJECT_VERSION})

# All that an install needs, without the tests, which take several times as long to build.
add_custom_target(installable)
set(pintick_installed pintick pintick_profile pintick_reference pintick_hwloc pintick_omp pintick_mpi)
if(PINTICK_INSTALL_LIBRARY)
  list(APPEND pintick_installed pintick_library)
endif()
list(TRANSFORM PINTICK_MPI_ABIS PREPEND mpi_ OUTPUT_VARIABLE pintick_mpi_parts)
foreach(target IN LISTS pintick_installed pintick_mpi_parts)
  if(TARGET ${target})
    add_dependencies(installable ${target})
  endif()
endforeach()

set(CPACK_GENERATOR TGZ)
find_program(PINTICK_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(PINTICK_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
else()
  pintick_leave_out("the Debian package" "it needs dpkg-shlibdeps, from dpkg-dev")
endif()
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "pintick-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The pintick developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "timing, affinity and profiling toolkit for MPI and OpenMP")
set(CPACK_PACKAGE_DESCRIPTION "Shows where ranks and threads run, where their time goes, and which launch
is fastest. Has a command line, and a library for C, C++ and Fortran.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_VERBATIM_VARIABLES ON)
# Told of Makefiles, CPack would first build everything, the tests included.
set(CPACK_CMAKE_GENERATOR Ninja)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, to check a topology file.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libxml2)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/cpack_options.cmake")
# What the tutorials need to build a program.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, gfortran, libhwloc-dev, make, pkg-config")
# Any one of the MPIs that it was built for satisfies the package.
if(PINTICK_MPI_ABIS)
  string(REPLACE openmpi openmpi-bin pintick_launcher_packages "${PINTICK_MPI_ABIS}")
  list(JOIN pintick_launcher_packages " | " pintick_launcher_packages)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${pintick_launcher_packages}")
  list(JOIN PINTICK_MPI_ABIS "-dev | lib" pintick_development_packages)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", lib${pintick_development_packages}-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, man-db")
include(CPack)
