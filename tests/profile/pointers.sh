#!/usr/bin/env bash
# Pointers to a wrapped function compare, resolve and call as they do without the profiler, and
# their calls are counted. Libraries can be unloaded and loaded again.
source "$(dirname "$0")/plugins/plugins.sh"
need cc

for flag in "${binding_flags[@]}" -Wl,--hash-style=sysv -Wl,-z,noseparate-code -no-pie -pg; do
  [[ $flag == -no-pie || $flag == -pg ]] && flags=() || flags=("$flag")
  build_library scalar_blas
  build_library blas_table -lscalar_blas
  [[ $flag == -no-pie ]] && flags=(-fno-pie -no-pie) || flags=("$flag")
  build_program pointers pointers -lblas_table -lscalar_blas
  expect_same_output '^equal 1 1 1$' ./pointers
  expect_text out '^products 6 8 10 12$'
  expect_text out '^scaled 4$'
  expect_profile '[.gemm[].calls] | sort == [1, 4]'
done

# Names alone do not fix a signature: f2c's dgemm_ returns an int, and this unshare is not Linux's.
cat >other.c <<'SOURCE'
int dgemm_(char*, char*, int* m, int*, int*) { return *m; }
const char* unshare(const char* text) { return text; }
SOURCE
cat >main.c <<'SOURCE'
int dgemm_(char*, char*, int*, int*, int*), printf(const char*, ...);
const char* unshare(const char*);
int main(void) { printf("%d %s\n", dgemm_("N", "N", &(int){7}, &(int){1}, &(int){1}), unshare("text")); }
SOURCE
expect_status 0 cc -fPIC -shared other.c -o other.so
expect_status 0 cc main.c ./other.so -o other_signatures
flags=()
expect_same_output '^7 text$' ./other_signatures

for name in first second; do
  build_program "lib${name}_blas.so" scalar_blas -fPIC -shared
  build_program "lib$name.so" blas_wrapper -fPIC -shared "-l${name}_blas"
done
build_program reload reload -pthread
expect_same_output '^sums 18000 18000, unloaded 1$' ./reload
expect_profile '[.gemm[].calls] | add == 6000'
