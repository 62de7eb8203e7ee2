pintick_add_script_test(saved_results_open open.sh)
pintick_add_script_test(saved_results_fields fields.sh QUIET)

add_executable(save_from_library save_from_library.cpp)
target_compile_options(save_from_library PRIVATE -O0)
target_link_libraries(save_from_library PRIVATE pintick::compiled)

pintick_add_test(migration_test SOURCES migration_test.cpp LINK pintick_study)
target_compile_definitions(migration_test PRIVATE
  PINTICK_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures/results")
