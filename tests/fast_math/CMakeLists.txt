# The loop, statistics, region and output tests once more, built as many users build. They are linked
# with one file that is built plainly, since a program may mix the two.
pintick_add_test(fast_math_test HEADER_ONLY LINK pintick::omp SOURCES mixed_flags_test.cpp plain_file.cpp
  ../measure/loop_test.cpp ../measure/output_test.cpp ../core/core_test.cpp ../regions/tree_test.cpp)
pintick_add_test(fast_math_mpi_test HEADER_ONLY SOURCES mpi_test.cpp LINK pintick::mpi RANKS 2)
# -O1 already folds the tests for NaN and reorders sums, and compiles twice as fast as -O3.
foreach(target fast_math_test fast_math_mpi_test)
  target_compile_options(${target} PRIVATE -O1 -ffast-math)
  target_link_options(${target} PRIVATE -ffast-math)
endforeach()
set_source_files_properties(plain_file.cpp PROPERTIES COMPILE_OPTIONS "-O0;-fno-fast-math")
