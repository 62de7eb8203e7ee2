# Compiled once, for this machine and for the emulated one. neon.sh compiles the kernels header-only.
add_library(every_isa OBJECT every_isa.cpp)
target_link_libraries(every_isa PUBLIC pintick::kernels pintick_library)
target_compile_definitions(every_isa PRIVATE PINTICK_COMPILED)
target_compile_options(every_isa PRIVATE -O2)
add_executable(kernels_every_isa)
target_link_libraries(kernels_every_isa PRIVATE every_isa)
pintick_register_test(kernels_every_isa $<TARGET_FILE:kernels_every_isa>)

pintick_add_test(kernels_test SOURCES team_test.cpp noise_test.cpp LINK pintick::omp pintick::kernels)
add_executable(kernels_at_exit product_at_exit.cpp)
target_link_libraries(kernels_at_exit PRIVATE pintick::omp pintick::kernels)
target_compile_options(kernels_at_exit PRIVATE -O0)
pintick_register_test(kernels_at_exit $<TARGET_FILE:kernels_at_exit>)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  pintick_add_script_test(kernels_no_avx no_avx.sh $<TARGET_FILE:kernels_every_isa>)
  pintick_add_script_test(kernels_neon neon.sh)
  pintick_add_script_test(kernels_avx512 avx512.sh "${CMAKE_CXX_COMPILER}" $<TARGET_OBJECTS:every_isa>
    $<TARGET_FILE:pintick_library>)
endif()

add_executable(kernels_duty duty.cpp)
add_library(kernels_aliased_memory MODULE aliased_memory.cpp)
pintick_add_script_test(kernels_dgemm dgemm.sh $<TARGET_FILE:kernels_aliased_memory>)
pintick_add_script_test(kernels_blas blas.sh)
pintick_add_script_test(kernels_blas_threads blas_threads.sh QUIET)
pintick_add_script_test(kernels_memory memory.sh)
pintick_add_script_test(kernels_memory_timings memory_timings.sh QUIET)
pintick_add_script_test(kernels_two_cores two_cores.sh QUIET $<TARGET_FILE:kernels_duty>)

# Scripts build it. It is listed so that the lint knows its flags.
add_library(kernels_planted_blas OBJECT EXCLUDE_FROM_ALL planted_blas.c)
target_compile_definitions(kernels_planted_blas PRIVATE POOL STACKS WRONG)
