# shellcheck shell=bash
# Shared by the tests of --blas.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need jq cc
libraries=/usr/lib/$(cc -print-multiarch)
[[ -e $libraries/blas/libblas.so.3 && -e $libraries/openblas-pthread/libopenblas.so.0 ]] ||
  skip "needs libblas3 and libopenblas0-pthread"

# plant NAME [MACRO...]: builds ./NAME.so from planted_blas.c.
plant() {
  local macros=("${@:2}")
  expect_status 0 cc -O1 -shared -fPIC -pthread "${macros[@]/#/-D}" \
    "$PINTICK_SOURCE/tests/kernels/planted_blas.c" -o "$1.so"
}
