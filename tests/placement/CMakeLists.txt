pintick_add_test(plan_test SOURCES plan_test.cpp corpus_test.cpp LINK pintick::hwloc)
pintick_add_test(placement_rules_test SOURCES rules_test.cpp)
pintick_add_test(pin_test SOURCES pin_test.cpp LINK pintick::hwloc pintick::omp pintick::mpi RANKS 1 2)

# An OpenMP program that knows nothing of pintick.
add_executable(where where.cpp)
target_link_libraries(where PRIVATE pintick::omp)
add_executable(qemu_guest qemu_guest.cpp)
target_link_libraries(qemu_guest PRIVATE pintick::hwloc pintick::omp)
target_compile_options(qemu_guest PRIVATE -O0)
add_library(fake_gpu_driver MODULE fake_gpu_driver.cpp)

pintick_add_script_test(plan_command plan.sh)
pintick_add_script_test(hand_over hand_over.sh $<TARGET_FILE:where>)
pintick_add_script_test(check_launches launches.sh)
pintick_add_script_test(check_command check.sh $<TARGET_FILE:where>)
pintick_add_script_test(check_gpus gpus.sh $<TARGET_FILE:fake_gpu_driver>)
pintick_add_script_test(qemu_placement qemu.sh $<TARGET_FILE:qemu_guest> $<TARGET_FILE:where>)

# Never built from here, but listed so that the lint knows its flags.
add_executable(audited EXCLUDE_FROM_ALL audited.cpp)
target_link_libraries(audited PRIVATE pintick::hwloc pintick::omp pintick::mpi)
