#!/usr/bin/env bash
# A program without MPI prints the same and ends the same under the profiler.
source "$(dirname "$0")/profile.sh"
need cc
blas=/usr/lib/$(cc -print-multiarch)/blas/libblas.so.3
[[ -e $blas ]] || skip "needs libblas3"
expect_status 0 cc -O1 -fPIC -shared "$here/products.c" "$blas" -o products.so

observe() {
  local status=0
  timeout 60 "$@" >printed 2>errors || status=$?
  sed 's/"calls": [0-9]*//' printed errors
  echo "status $status"
}

for name in descriptors interruptions own_timer blocked_signal namespaces first_thread_ends many_threads \
  children optional_blas local_blas; do
  observe "$built/delicate" "$name" >alone
  (($(wc -l <alone) > 1)) || fail "$name printed nothing"
  rm -f report.json
  observe "$PINTICK" run --profile --waits --trace trace.json --report-on USR1 -- "$built/delicate" "$name" >profiled
  diff alone profiled || fail "$name differs under the profiler"
  expect_profile '.split | add > 0'
done
expect_profile '.gemm[0].m == 200'

expect_status 0 cc -fsanitize=address "$here/products.c" "$blas" -o sanitized
profile -- ./sanitized 10 10 10
expect_profile '.gemm[0].m == 10'
