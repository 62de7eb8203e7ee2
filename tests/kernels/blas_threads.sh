#!/usr/bin/env bash
# --blas: a library's own threads are pinned, and reported where they are not.
# shellcheck source=tests/kernels/blas_libraries.sh
source "$PINTICK_SOURCE/tests/kernels/blas_libraries.sh"
need_cpus 2

# A fixed count makes each turn long enough that a kernel thread's few milliseconds are no tenth of it.
bench() {
  expect_status 0 "$PINTICK" bench dgemm --size 200 -i 3000 --seconds 0.5 --policy scatter --format json "$@"
}
# The CPUs of each busy thread are the same in every pass of the library as in pintick's own.
same_places='[.measurements[] | [.placement[].cpus]] | unique | length == 1 and (.[0] | length == 2)'

plant pool POOL
bench --threads 2 --blas ./pool.so --blas "$libraries/openblas-pthread/libopenblas.so.0"
expect_json out "$same_places"
expect_json out 'all(.series[0].points[]; .metrics.busy_threads == 2)'
expect_json out '.about.title | contains("each call") | not'
expect_alarms out

# OpenBLAS is told the count of each row, and the reference library has one thread whatever it is.
bench --threads 1,2 --blas "$libraries/openblas-pthread/libopenblas.so.0" --blas "$libraries/blas/libblas.so.3"
expect_json out '[.series[0].points[].metrics.busy_threads] == [1, 1, 1, 2, 2, 1]'

plant stacks POOL STACKS
bench --threads 2 --blas ./stacks.so
expect_json out '[.findings[] | select(.id == "threads-stacked").message] |
  length == 1 and all(startswith("Under scatter, stacks.so, 2 threads"))'

plant each_call EACH_CALL
bench --threads 2 --blas ./each_call.so
expect_json out '.about.title | contains("each_call.so starts new threads in each call")'
expect_json out 'all(.measurements[] | select(.name != "dgemm"); .placement[0].cpus | length == 2)'
