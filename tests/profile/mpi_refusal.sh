#!/usr/bin/env bash
# Where the profiler has no timers for a program's MPI, the program runs unchanged, one message gives
# the cause and the remedy, and what needs no MPI is still reported.
source "$(dirname "$0")/profile.sh"
need cc
blas=/usr/lib/$(cc -print-multiarch)/blas/libblas.so.3
[[ -e $blas ]] || skip "needs libblas3"

cat >main.c <<'SOURCE'
#include <dlfcn.h>
#include <stdio.h>
int MPI_Init(int*, char***), MPI_Barrier(long);
void cblas_dgemm(int, int, int, int, int, int, double, double*, int, double*, int, double, double*, int);
int main(void) {
  double a = 2, b = 3, c = 0;
  const int status = MPI_Init(0, 0) + MPI_Barrier(0x101);
  const int has_error = dlerror() != 0;
  cblas_dgemm(102, 111, 111, 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, 1);
  printf("status %d, dlerror %d, product %g\n", status, has_error, c);
  return 0;
}
SOURCE

# expect_explanation FILE REGEX: the message matches, and the report FILE gives the same cause and remedy.
expect_explanation() {
  [[ $(grep -c '^pintick: MPI calls are not timed' err) == 1 ]] || fail "expected one message in: $(cat err)"
  expect_text err "$2"
  jq -r '.findings[] | select(.id == "profile-incomplete") | "\(.cause) \(.advice)"' "$1" >finding
  expect_text finding "$2"
}

# expect_fake_refused REGEX LIBRARY VERSION_STRING [FLAG...]
expect_fake_refused() {
  expect_status 0 cc -fPIC -shared "-DLIBRARY_VERSION=\"$3\"" "${@:4}" "$here/fake_mpi.c" -o "$2"
  expect_status 0 cc main.c "./$2" "$blas" -o program
  profile -- ./program
  expect_text out '^status 0, dlerror 0, product 6$'
  expect_explanation report.json "$1"
  expect_profile '[.gemm[].calls] == [1] and .call_sites == []'
}

unknown_abi="has neither Open MPI's ABI nor MPICH's\. Link the program to"
expect_fake_refused "libother.so, $unknown_abi" libother.so 'Other MPI 1.0'
expect_fake_refused "$unknown_abi" libadapter.so 'Adapter, wrapping:\nMPICH Version: 4.0'
expect_fake_refused "$unknown_abi" libmpi_abi.so.0 'MPICH Version: 4.3'
expect_fake_refused "$unknown_abi" librenamed.so 'MPICH Version: 5.0' -DABI_MAJOR=1

use_messages mpich
expect_fake_refused 'needs P?MPI_[A-Za-z_]+, which .*libpartial.so does not define' libpartial.so 'MPICH Version: 5.0' -DABI_MAJOR=-1

# A real MPI, and a copy of the install that has no usable timers for it.
install -D "$PINTICK" prefix/bin/pintick
install -D -t prefix/lib/pintick "$PINTICK_BUILD"/lib/pintick/{*.so,pintick-monitor}
timers=prefix/lib/pintick/mpich/libpintick_timers.so
expect_mpich_refused() {
  rm -f report*.json
  expect_status 0 launch 2 prefix/bin/pintick run --profile --waits -- ./messages ring
  expect_explanation report.rank1.json "$1.*-DPINTICK_MPI_COMPILERS.* component mpi_mpich"
}
expect_mpich_refused "has the ABI mpich, and .*/$timers is not installed"
mkdir prefix/lib/pintick/mpich
echo 'const char pintick_module_version[] = "0.0.1"; void* pintick_module[3];' >other_version.c
expect_status 0 cc -fPIC -shared other_version.c -o "$timers"
expect_mpich_refused 'is of pintick version 0\.0\.1, but the profiler is of version [0-9]'
echo 'not a library' >"$timers"
expect_mpich_refused 'cannot be loaded'
