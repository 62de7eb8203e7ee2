#!/usr/bin/env bash
# counts.sh [CASE...]: the profiler's counts of I/O calls, transforms and products are exact.
# shellcheck disable=SC2016 # jq expands these.
source "$(dirname "$0")/../monitor/monitor.sh"
sources=$PINTICK_SOURCE/tests/causes

# expect_file NAME READ_BYTES WRITE_BYTES [CALLS]
expect_file() {
  expect_profile "[.files[] | select(.path == \"$(pwd -P)/$1\")] | length == 1 and
    (.[0] | .read_bytes == $2 and .write_bytes == $3 and .calls == ${4:-.calls} and .seconds > 0)"
}

test_files() {
  compile gcc file_calls.c file_calls
  profile -- ./file_calls
  expect_file plain 35 3000 38
  expect_file stream 0 60 22
  expect_file first 0 1
  expect_file second 0 20
  expect_file shared 0 34
  expect_profile '[.io_calls[] | select(.call == "write" and .site.function == "use_stream")] |
    length == 1 and .[0].calls == 20 and (.[0].path | endswith("/stream"))'
  "$PINTICK" report report.json --format csv >report.csv
  expect_text report.csv '^file,.*/plain,.*read_bytes=35; write_bytes=3000'
}

test_restricted_programs() {
  local mode
  compile gcc file_calls.c file_calls -Wl,-z,now
  for mode in signal-stack early-seccomp late-seccomp; do
    profile -- ./file_calls "$mode"
    [[ $(wc -c <stream) == 60 ]] || fail "in mode $mode the program wrote $(wc -c <stream) bytes"
  done
}

test_more_files_than_rows() {
  need python3
  profile -- python3 -SI -c 'for i in range(5000): open(f"part{i}", "w").write("ab")'
  expect_profile 'any(.files[]; (.path | endswith("/*")) and .write_bytes > 3000)'
}

test_transforms() {
  [[ -e /usr/include/fftw3.f03 ]] || skip "needs libfftw3-dev"
  compile gfortran transforms.f90 transforms -I/usr/include -lfftw3
  profile -- ./transforms
  expect_profile '[.transforms[] | [.kind, .lengths, .batch, .calls, .site.function]] | sort == [
    ["c2c", [4, 6, 8], 1, 100, "transforms"], ["c2c", [64], 32, 1, "transforms"], ["r2c", [50], 7, 30, "transforms"]]'
  expect_profile '.transforms[] | select(.batch == 32) | .flops == 5 * 64 * 6 * 32'
}

# MKL and FlexiBLAS also export GEMM without the underscore. Another library's `dgemm` is not BLAS's.
test_gemm_names() {
  local marker
  echo 'void dgemm(); int main(void) { int n = 8; dgemm("N", "N", &n, &n, &n); }' >main.c
  for marker in MKL_Get_Version flexiblas_get_version other_function; do
    echo "void dgemm(void) {} void $marker(void) {}" >library.c
    expect_status 0 gcc -shared -fPIC library.c -o libproducts.so
    expect_status 0 gcc -std=c17 main.c "$PWD/libproducts.so" -o main
    profile -- ./main
    expect_profile "(.gemm | map(.calls) == [1]) == (\"$marker\" != \"other_function\")"
  done
}

run_cases "$@"
