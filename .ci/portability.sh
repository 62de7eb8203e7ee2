#!/usr/bin/env bash
# portability.sh build|test: what the main build (GCC 16, Open MPI, libgomp, x86-64) leaves out.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$PWD/build/portability

if [[ $1 == test ]]; then
  ctest --test-dir "$out/clang" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    -R '^(measure_test|measure_disturbance|measure_mpi_test_2|comm_test_2|comm_late_rank_2|kernels_test)$'
  # That case is arithmetic on a scripted clock, and takes over a minute under emulation.
  bash tests/support/quiet.sh qemu-aarch64 "$out/for_aarch64" '--test-case-exclude=the interval covers*'
  exit
fi

strict=(-fopenmp -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
read -ra mpi_headers < <(mpicxx.openmpi --showme:incdirs | sed 's/[^ ]*/-isystem &/g')
options=(-DPINTICK_{WITH_KERNELS,IMPLEMENTATION} "${mpi_headers[@]}" -Iinclude)
program=benchmarks/compile/composed_kernel.cpp
# The allocator and the heap size are those of .ci/run.
run_gcc() { LD_PRELOAD=libmimalloc.so.2 "$1" --param=ggc-min-heapsize=1048576 "${strict[@]}" "${@:2}"; }

# The library under clang, MPICH and libomp. clang-tidy compiles the tools' sources.
build_with_clang() {
  CC=clang-22 CXX=clang++-22 cmake -S . -B "$out/clang" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DMPI_EXECUTABLE_SUFFIX=.mpich -DPINTICK_MPI_COMPILERS=mpicc.mpich -DPINTICK_WERROR=ON \
    "-DCMAKE_PROJECT_INCLUDE=$PWD/.ci/join_library.cmake"
  cmake --build "$out/clang" --parallel "$(nproc)" --target measure_test measure_mpi_test comm_test kernels_test
}

# Debian's cross compiler is g++ 12, and doctest is the only system header that it lacks. The tests
# are one translation unit, so that the library is compiled once.
build_for_aarch64() {
  local compile=(run_gcc aarch64-linux-gnu-g++ -std=c++23 -pthread -Iinclude -Itests -isystem "$out/include"
    -DDOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  ln -sfn /usr/include/doctest "$out/include/doctest"
  "${compile[@]}" -include tests/core/core_test.cpp \
    -include tests/measure/clock_test.cpp -c tests/measure/loop_test.cpp -o "$out/tests.o"
  "${compile[@]}" tests/support/{runner,main}.cpp "$out/tests.o" -static -o "$out/for_aarch64"
}

# The headers with every opt-in. project_user_flags compiles them with g++ as C++20 and C++23.
check_standards() {
  run_gcc g++ -std=c++26 "${options[@]}" -fsyntax-only $program
  clang++-22 -std=c++20 "${strict[@]}" "${options[@]}" -fsyntax-only $program
}

# nvcc 13's host compiler is g++ 12.
check_cuda() {
  nvcc -std=c++20 -x cu -ccbin g++-12 -Werror all-warnings -Xcompiler -fopenmp,-Wall,-Wextra,-Werror,-fsyntax-only \
    "${options[@]}" -c $program -o "$out/cuda.o"
}

# They run concurrently, so that no core is idle while the last one ends.
mkdir -p "$out/include"
process_ids=()
check_cuda &
process_ids+=($!)
build_for_aarch64 &
process_ids+=($!)
{
  build_with_clang
  check_standards
} &
process_ids+=($!)
status=0
for process_id in "${process_ids[@]}"; do wait "$process_id" || status=1; done
exit "$status"
