#!/usr/bin/env bash
# user_flags.sh MPI_COMPILER: the headers among a program's own macros and flags.
source "$(dirname "$0")/../support/common.sh"
compile=("$1" -fsyntax-only -fopenmp -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)

cat >macros.cpp <<'END'
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#include <pintick/region.h>
#include <pintick/pintick.hpp>
#define PINTICK_WITH_HWLOC
#define PINTICK_WITH_OPENMP
#define PINTICK_WITH_MPI
#define PINTICK_WITH_KERNELS
#define PINTICK_IMPLEMENTATION
#include <pintick/pintick.hpp>
static_assert(min(1, 2) == 1 && max(1, 2) == 2);
double fastest() {
  PINTICK_REGION("fastest");
  return pintick::measure("", [] {}).time.min;
}
END
cat >no_exceptions.cpp <<'END'
#include <pintick/pintick.hpp>
auto result = pintick::measure("", [] {});
END
cat >regions.cpp <<'END'
#include <pintick/region.h>
void work() { PINTICK_REGION("work"); }
END

bash "$PINTICK_SOURCE/tools/amalgamate.sh" single/pintick
# Each copy of the headers is compiled in another standard.
for copy in "23:$PINTICK_SOURCE/include" 20:single; do
  flags=("-std=c++${copy%%:*}" -I "${copy#*:}")
  expect_status 0 "${compile[@]}" "${flags[@]}" macros.cpp
  expect_status 0 "${compile[@]}" "${flags[@]}" -fno-exceptions regions.cpp
  expect_status 1 "${compile[@]}" "${flags[@]}" -fno-exceptions no_exceptions.cpp
  expect_text err 'error: .*pintick needs C\+\+ exceptions'
  [[ $(grep -c 'error:' err) == 1 ]] || fail "more than one error: $(cat err)"
done
