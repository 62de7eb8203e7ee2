#!/usr/bin/env bash
# library.sh CXX: C++, C and Fortran use the prebuilt library of a moved install with
# nothing but pkg-config's flags.
source "$(dirname "$0")/../support/common.sh"
need pkg-config nm objdump mpicc gfortran

expect_status 0 cmake --install "$PINTICK_BUILD" --prefix "$PWD/first"
mv first prefix
export PKG_CONFIG_PATH=$PWD/prefix/share/pkgconfig
use() {
  read -ra cflags < <(pkg-config --cflags "$@")
  read -ra libs < <(pkg-config --libs "$@")
}

# One file with PINTICK_COMPILED and one without.
cat >main.cpp <<'END'
#include <pintick/pintick.hpp>
extern "C" double without_macro();
extern "C" void scale_then_print(double* values, const pintick::Result& result) {
  pintick::print(result);
  for (int i = 0; i < 4096; ++i) values[i] *= 3;
}
int main() {
  PINTICK_REGION("whole");
  static double values[4096];
  const pintick::Result result = pintick::measure("median", without_macro);
  scale_then_print(values, result);
  pintick::save(result, "result.json");
}
END
cat >other.cpp <<'END'
#include <pintick/stats/summary.hpp>
extern "C" double without_macro() { return pintick::summarise({3, 1, 2}).median; }
END
use pintick-compiled
"$1" -std=c++20 "${cflags[@]}" -DPINTICK_IMPLEMENTATION -include pintick/pintick.hpp -c -x c++ /dev/null -o implementation.o &
implementation=$!
"$1" -std=c++20 -I prefix/include -c other.cpp &
"$1" -std=c++20 -O2 -Wall -Wextra -Werror "${cflags[@]}" -c main.cpp
wait $!
expect_status 0 "$1" main.o other.o "${libs[@]}" -o mixed
expect_status 0 ./mixed
expect_text out '^median: .* per call'
expect_text err '^whole '
expect_json result.json '.measurements[0].ranks[0].evidence.optimised'

# The macro leaves the definitions out, and one file of the program can hold them instead.
nm --undefined-only main.o >undefined
for function in run_loop print save; do expect_text undefined "$function"; done
wait "$implementation"
expect_status 0 "$1" main.o other.o implementation.o -pthread -ldl -o self_contained
expect_status 0 ./self_contained
expect_text out '^median: .* per call'

# A call of pintick must not make gcc take the user's code for cold, as a planted cold call does.
if "$1" --version | grep -q 'Free Software'; then
  is_cold() { objdump --syms "$1" | grep -E '\.text\.unlikely.* scale_then_print$' >/dev/null; }
  ! is_cold main.o || fail "the user's function is optimised as cold code"
  sed '/^int main/,$d; 1c namespace pintick { struct Result; [[gnu::cold]] void print(const Result&); }' main.cpp >planted.cpp
  "$1" -O2 -c planted.cpp
  is_cold planted.o || fail "the planted cold call went unnoticed"
fi

export PINTICK_OUTPUT=report.json
example=$PINTICK_SOURCE/examples/c_regions/c_regions.c
use pintick-mpi pintick-hwloc pintick-omp
expect_status 0 mpicc "${cflags[@]}" "$example" "${libs[@]}" -o c_regions
expect_status 0 launch 1 ./c_regions
! grep pintick_ err || fail "a call lacks its package"
expect_json report.json '(.layouts | length) == 1 and any(.regions[]; .path == ["solve", "sweep"] and .calls == 50)'
nm c_regions >symbols
expect_text symbols pintick_detail_has_openmp

# Without the packages' libraries, a program needs none of the packages.
cat >serial.f90 <<'END'
program serial
  use pintick
  integer :: status
  call pintick_begin("from fortran")
  call pintick_end("from fortran")
  call pintick_pin("compact", status=status)
  print '(i0)', status
end program
END
use pintick-compiled
expect_status 0 gfortran "$(pkg-config --variable=fortran_source pintick-compiled)" serial.f90 "${libs[@]}" -o serial
expect_status 0 ./serial
expect_text out '^1$'
expect_text err 'pintick-hwloc in pkg-config'
expect_json report.json '[.regions[].path] == [["from fortran"]]'
