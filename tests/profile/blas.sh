#!/usr/bin/env bash
# slow-blas for a wrong library or kernel, beside the right one and shapes that cannot be fast.
source "$(dirname "$0")/profile.sh"
need cc
libraries=/usr/lib/$(cc -print-multiarch)
[[ -e $libraries/blas/libblas.so.3 && -e $libraries/openblas-pthread/libblas.so.3 ]] ||
  skip "needs libblas3 and libopenblas0-pthread"
expect_status 0 cc -O1 "$here/products.c" "$libraries/blas/libblas.so.3" -o products

LD_LIBRARY_PATH=$libraries/blas profile -- ./products 128 256 1000
expect_alarms report.json slow-blas
expect_finding slow-blas "dgemm TN 128x256x1000, runs at .* $libraries/blas/libblas"
# The advice's command times that shape in that library.
line=$(jq -r '.findings[] | select(.id == "slow-blas") | .advice | split("`")[1]' report.json)
read -ra words <<<"$line"
mv out calls
expect_status 0 "$PINTICK" "${words[@]:1}" --threads 1 -i 1 -x 0 --format json
expect_json out '.series[0] | .tags.size == "128x256x1000" and .tags.trans == "TN" and
  (.points | length) == 2'
expect_json out '.about.title | contains("/blas/libblas")'
mv calls out
# The reference library's C interface calls its Fortran one.
expect_profile "(.gemm | length) == 1 and (.gemm[0] | .calls == $(jq .calls out) and .flops == .calls * 65536000)"
LD_LIBRARY_PATH=$libraries/blas profile -- ./products 4 4 4
expect_alarms report.json

export LD_LIBRARY_PATH=$libraries/openblas-pthread
for shape in '128 256 1000' '1 1 100000' '8 8 8' '1000 1000 2'; do
  # shellcheck disable=SC2086
  profile -- ./products $shape
  expect_alarms report.json
  # Row-major calls share the row of the column-major product that they are.
  expect_profile ".gemm[0].calls == $(jq .calls out)"
done

if grep -qw avx2 /proc/cpuinfo; then
  OPENBLAS_CORETYPE=Prescott profile -- ./products 128 256 1000
  expect_alarms report.json slow-blas
fi
