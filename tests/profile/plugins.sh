#!/usr/bin/env bash
# Each call of a plug-in reaches the definition that it reaches without the profiler.
source "$(dirname "$0")/plugins/plugins.sh"
python=/usr/bin/python3 # Debian's, whose SciPy uses the system's BLAS.
need cc mpicc "$python"
"$python" -c 'import ctypes, scipy; ctypes.CDLL("libopenblas64.so.0"); ctypes.CDLL("libomp.so.5")' ||
  skip "needs python3-scipy, libopenblas64-0-pthread and libomp"
blas=/usr/lib/$(cc -print-multiarch)/blas/libblas.so.3

for binding in "${!binding_flags[@]}"; do
  flags=("${binding_flags[$binding]}")
  compiler=mpicc build_library mpi_plugin
  build_library other_plugin
  build_library blas_wrapper "$blas"
  build_library stub_mpi
  build_library serial_solver -lstub_mpi
  build_library openmp_plugin -fopenmp
  run_case() { expect_same_output "$2" "$python" "$here/plugins/host.py" "$1" "$binding"; }

  run_case late_global '^sum 499500$'
  expect_profile '[.parallel_regions[].calls] == [1]'
  run_case global_scope '^result 42.0$'
  expect_region MPI_Barrier '.calls == 1'
  for name in stub_and_real stub_started_first; do
    run_case "$name" '^solver 7$'
    expect_region MPI_Barrier '.calls == 1'
  done
  run_case two_blas '^product 7.0 10.0 15.0 22.0$'
  expect_profile '[.gemm[] | [.m, .calls]] == [[2, 1]]'
  run_case scipy_two_blas '^trace 10.463853$'
  expect_profile '.gemm[0].m == 4'

  build_program weak_symbols weak_symbols
  expect_same_output '^backend=builtin c=6$' ./weak_symbols
done

# A PMPI tool sees the application's calls and none of the profiler's.
compiler=mpicc build_library pmpi_tool
echo 'int start_mpi(void), stop_mpi(void); int main(void) { return start_mpi() || stop_mpi(); }' >main.c
expect_status 0 cc main.c -o with_tool -Wl,--no-as-needed ./libpmpi_tool.so ./libmpi_plugin.so
profile_ranks 2 --waits --oversubscribe -- ./with_tool
[[ $(xargs <out) == 'barriers 1 barriers 1' ]] || fail "the tool printed: $(cat out)"
expect_profile '[.call_sites[] | select(.call == "MPI_Barrier") | .calls] == [2]'
