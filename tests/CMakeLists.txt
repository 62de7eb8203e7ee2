find_package(doctest QUIET)
if(NOT TARGET doctest::doctest OR NOT TARGET pintick)
  pintick_leave_out("the tests" "they need doctest and the command line")
  return()
endif()
find_package(Threads REQUIRED)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(test_support INTERFACE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# clang warns of Debian's doctest, which includes <ciso646> and uses __COUNTER__.
target_compile_options(test_support INTERFACE "$<$<CXX_COMPILER_ID:Clang>:-Wno-cpp;-Wno-c2y-extensions>")
target_link_libraries(test_support INTERFACE pintick::core doctest::doctest Threads::Threads)

add_library(test_runner STATIC support/runner.cpp)
target_link_libraries(test_runner PUBLIC test_support)
add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC test_runner)
add_library(test_mpi_main STATIC support/mpi_main.cpp)
target_link_libraries(test_mpi_main PUBLIC test_runner pintick::mpi)
target_compile_options(test_runner PRIVATE -O0)

# The word QUIET among the arguments marks a test that judges real timings or needs idle cores. It
# runs alone, and support/quiet.sh may run it again. All others run side by side, once.
function(pintick_register_test name)
  cmake_parse_arguments(test "QUIET" "" "" ${ARGN})
  set(command ${test_UNPARSED_ARGUMENTS})
  if(test_QUIET)
    list(PREPEND command bash "${PROJECT_SOURCE_DIR}/tests/support/quiet.sh")
  endif()
  add_test(NAME ${name} COMMAND ${command})
  if(test_QUIET)
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON LABELS quiet)
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT
    "PINTICK=$<TARGET_FILE:pintick>;PINTICK_SOURCE=${PROJECT_SOURCE_DIR};PINTICK_BUILD=${PROJECT_BINARY_DIR};MPIEXEC=${MPIEXEC_EXECUTABLE};OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
endfunction()

# A doctest program. With RANKS it runs under MPI, once for each count. Tests are built without
# optimisation, which halves the build, unless OPTIMISED is given. For the same reason they link the
# prebuilt library unless HEADER_ONLY is given, and their files are one translation unit.
function(pintick_add_test name)
  cmake_parse_arguments(test "HEADER_ONLY;OPTIMISED;QUIET" "" "SOURCES;LINK;RANKS" ${ARGN})
  add_executable(${name} ${test_SOURCES})
  target_compile_options(${name} PRIVATE $<IF:$<BOOL:${test_OPTIMISED}>,-O2,-O0>)
  target_link_libraries(${name} PRIVATE ${test_LINK} $<IF:$<BOOL:${test_RANKS}>,test_mpi_main,test_main>)
  if(NOT test_HEADER_ONLY)
    target_link_libraries(${name} PRIVATE pintick::compiled)
  endif()
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(test_QUIET)
    set(quiet QUIET)
  endif()
  if(NOT test_RANKS)
    pintick_register_test(${name} ${quiet} $<TARGET_FILE:${name}>)
  endif()
  foreach(ranks IN LISTS test_RANKS)
    pintick_register_test(${name}_${ranks} ${quiet}
      bash "${PROJECT_SOURCE_DIR}/tests/support/launch.sh" ${ranks} $<TARGET_FILE:${name}>)
  endforeach()
endfunction()

# An end-to-end script that sources support/common.sh. Further arguments are passed to it.
function(pintick_add_script_test name script)
  pintick_register_test(${name} bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
endfunction()

file(GLOB test_beds CONFIGURE_DEPENDS support/*.cmake)
foreach(test_bed IN LISTS test_beds)
  include("${test_bed}")
endforeach()

pintick_add_directories("${CMAKE_CURRENT_SOURCE_DIR}")
if(EXISTS "${PROJECT_SOURCE_DIR}/examples/CMakeLists.txt")
  add_subdirectory("${PROJECT_SOURCE_DIR}/examples" "${PROJECT_BINARY_DIR}/examples")
endif()
