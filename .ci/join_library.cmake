# For CMAKE_PROJECT_INCLUDE. Most of a library file's compile time is its headers, so the files that
# need no package become one translation unit. CMake leaves out those that have their own options.
function(pintick_join_library)
  get_target_property(sources pintick_library SOURCES)
  list(FILTER sources EXCLUDE REGEX "/[^/]*(control|hwloc|omp|region)[^/]*$")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP core)
  set_target_properties(pintick_library PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
cmake_language(DEFER CALL pintick_join_library)
