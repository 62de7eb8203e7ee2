# Adds the static library pintick_NAME, which is not installed, from the sources under NAME/. The
# further arguments are the libraries that it may include from; tests/project/tool_layers.sh reads them.
function(pintick_add_tool_library name)
  set(target pintick_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${target} STATIC ${sources})
  list(TRANSFORM ARGN PREPEND pintick_)
  target_link_libraries(${target} PUBLIC ${ARGN} pintick::compiled)
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  # The table readers mark missing cells with NaN, whatever flags the user builds with.
  target_compile_options(${target} PUBLIC -fno-fast-math)
  # The modules of the commands that use MPI link them too.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Most of this code runs once for each file or trial, and -O2 would double its compile time. GCC
  # rejects a header precompiled at another level, so the files that keep -O2 do without it.
  set(is_optimised "$<NOT:$<CONFIG:None,Debug>>")
  target_compile_options(${target} PRIVATE "$<${is_optimised}:-Og>")
  list(FILTER sources INCLUDE REGEX "/(import/text/[a-z_]+|import/json|support/strings)\.cpp$")
  foreach(per_byte_source IN LISTS sources)
    set_source_files_properties("${per_byte_source}" PROPERTIES
      COMPILE_OPTIONS "$<${is_optimised}:-O2>" SKIP_PRECOMPILE_HEADERS ON)
  endforeach()
  if(name STREQUAL support)
    target_precompile_headers(${target} PRIVATE support/precompiled.hpp)
  else()
    target_precompile_headers(${target} REUSE_FROM pintick_support)
  endif()
endfunction()

find_package(nlohmann_json QUIET)
find_package(ZLIB QUIET)
find_path(PINTICK_PCRE2_INCLUDE_DIR pcre2.h)
find_library(PINTICK_PCRE2_LIBRARY pcre2-8)
if(TARGET nlohmann_json::nlohmann_json AND TARGET ZLIB::ZLIB AND PINTICK_PCRE2_INCLUDE_DIR AND PINTICK_PCRE2_LIBRARY)
  pintick_add_tool_library(support)
  pintick_add_tool_library(placement support)
  pintick_add_tool_library(plot support)
  pintick_add_tool_library(import support)
  pintick_add_tool_library(profiles support)
  pintick_add_tool_library(study import plot profiles)
  pintick_add_tool_library(tune study placement)
  pintick_add_tool_library(html study tune)

  target_include_directories(pintick_support SYSTEM PRIVATE "${PINTICK_PCRE2_INCLUDE_DIR}")
  target_link_libraries(pintick_support PRIVATE "${PINTICK_PCRE2_LIBRARY}")
  target_link_libraries(pintick_profiles PRIVATE ZLIB::ZLIB)
  target_link_libraries(pintick_import PRIVATE nlohmann_json::nlohmann_json)
else()
  pintick_leave_out("the tools' libraries" "they need nlohmann/json, PCRE2 and zlib")
endif()

add_subdirectory(cli)
add_subdirectory(profiler)
