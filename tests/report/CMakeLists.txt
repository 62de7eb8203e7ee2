pintick_add_test(curves_test SOURCES curves_test.cpp)
pintick_add_test(report_test SOURCES tables_test.cpp results_test.cpp compare_test.cpp formats_test.cpp
  shapes_test.cpp page_test.cpp LINK pintick_html)

# fuzz.sh builds this. It is listed so that the lint knows its flags.
add_library(fuzz_entry OBJECT EXCLUDE_FROM_ALL fuzz.cpp)
target_link_libraries(fuzz_entry PRIVATE pintick_import)

pintick_add_script_test(report_corpus corpus.sh tables)
pintick_add_script_test(report_pasted corpus.sh pasted)
foreach(script commands page page_fonts fuzz)
  pintick_add_script_test(report_${script} ${script}.sh)
endforeach()

pintick_add_script_test(report_page_real page_real.sh QUIET $<TARGET_FILE:fake_gpu_driver>)

add_executable(plant_faults plant_faults.cpp)
target_compile_options(plant_faults PRIVATE -O0)
target_link_libraries(plant_faults PRIVATE pintick_study)
pintick_add_script_test(report_production production.sh)
