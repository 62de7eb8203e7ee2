pintick_add_test(causes_test SOURCES evidence_test.cpp rules_test.cpp LINK pintick_monitor_parts)

# The scripts compile these themselves. This lets the compiler and the lint see them.
add_library(causes_programs_checked OBJECT faults.c file_calls.c ranks.c)
target_compile_definitions(causes_programs_checked PRIVATE _GNU_SOURCE)
target_include_directories(causes_programs_checked SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})

pintick_add_script_test(causes_findings findings.sh QUIET)
pintick_add_script_test(causes_counts counts.sh)
