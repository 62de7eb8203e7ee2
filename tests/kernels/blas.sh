#!/usr/bin/env bash
# --blas: the user's libraries in one table with pintick's kernel, and their results checked.
# shellcheck source=tests/kernels/blas_libraries.sh
source "$PINTICK_SOURCE/tests/kernels/blas_libraries.sh"
reference=$libraries/blas/libblas.so.3
quick=(--size 30x20x50 --threads 1 -i 2 --format json)

# Exit 0 says that each result was correct.
expect_status 0 "$PINTICK" bench zgemm "${quick[@]}" --trans CT --blas "$reference" \
  --blas libopenblas.so.0 --blas "$reference"
expect_json out '[.series[].points[].label] ==
  ["balanced, pintick", "balanced, libblas.so.3", "balanced, libopenblas.so.0"]'
expect_json out '[.series[].points[].metrics.fma_peak_flop_per_second] | unique | length == 1 and .[0] > 0'
expect_json out '.about.title | test("libopenblas.so.0 is /.*libopenblas")'
expect_json out '[.measurements[].name] | length == 9 and . != sort and (unique | length) == 3'

plant wide WIDE
expect_status 0 launch 2 "$PINTICK" bench dgemm "${quick[@]}" --oversubscribe --blas ./wide.so
expect_json out '.series[0].points | length == 2 and all(.value > 0)'

# A library with only the C interface. It takes the reference library's code under another name.
cat >cblas.c <<END
#include <dlfcn.h>
#define FORWARD(name, Factor) \\
  void name(int o, int p, int q, int m, int n, int k, Factor x, void* a, int la, void* b, int lb, Factor y, void* c, int lc) { \\
    ((__typeof__(&name))dlsym(dlopen("$reference", RTLD_NOW), #name))(o, p, q, m, n, k, x, a, la, b, lb, y, c, lc); }
FORWARD(cblas_dgemm, double)
FORWARD(cblas_zgemm, void*)
END
expect_status 0 cc -shared -fPIC cblas.c -ldl -o cblas.so
expect_status 0 "$PINTICK" bench dgemm "${quick[@]}" --trans TN --blas ./cblas.so
expect_status 0 "$PINTICK" bench zgemm "${quick[@]}" --trans NC --blas ./cblas.so

# Two files of one name keep their paths.
plant wrong WRONG
mkdir right
cp wide.so right/wrong.so
expect_status 1 "$PINTICK" bench dgemm "${quick[@]}" --blas right/wrong.so --blas ./wrong.so
expect_json out '[.findings[] | select(.id == "validation-failed").message] |
  length > 0 and all(test("dgemm of ./wrong.so gave a wrong answer in 1 of 30 rows"))'

# A bare name is the system's library, even after another file that calls itself the same.
expect_status 0 cc -shared -fPIC -Wl,-soname,libopenblas.so.0 cblas.c -ldl -o namesake.so
expect_status 0 "$PINTICK" bench dgemm "${quick[@]}" --blas ./namesake.so --blas libopenblas.so.0
expect_json out '.about.title | test("libopenblas.so.0 is /[^ ]*libopenblas")'

# Two libraries each depend on a file called libkernel.so, as Debian's builds of OpenBLAS do on
# libopenblas.so.0. Only the second one's is wrong, so the verdicts show whose code each row ran.
plant good POOL
echo 'int wrapper;' >wrapper.c
for build in good wrong; do
  mkdir "with_$build"
  cp "$build.so" "with_$build/libkernel.so"
  expect_status 0 cc -shared -fPIC wrapper.c -L"with_$build" -Wl,--no-as-needed,-rpath,"$PWD/with_$build" \
    -lkernel -o "$build-wrapper.so"
done
for order in 'good wrong' 'wrong good'; do
  expect_status 1 "$PINTICK" bench dgemm "${quick[@]}" --blas "./${order% *}-wrapper.so" --blas "./${order#* }-wrapper.so"
  expect_json out '[.measurements[] | select(any(.findings[]; .id == "validation-failed")).name] |
    unique == ["dgemm of wrong-wrapper.so"]'
  expect_json out '.about.title | test("with_good/libkernel.so") and test("with_wrong/libkernel.so")'
done

expect_refusal 'libnone.so.*No such file' "$PINTICK" bench dgemm --blas libnone.so
expect_refusal 'cblas.c.*cannot be loaded' "$PINTICK" bench dgemm --blas ./cblas.c
expect_refusal 'neither zgemm_ nor cblas_zgemm' launch 2 "$PINTICK" bench zgemm --blas ./wrong.so
expect_refusal 'empty' "$PINTICK" bench dgemm --blas ''
