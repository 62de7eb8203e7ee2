#!/usr/bin/env bash
# The committed single header is fresh, and is all that a program needs.
source "$(dirname "$0")/../support/common.sh"
compiler=$1
mpi_compiler=$2
programs=$PINTICK_SOURCE/tests/project/consumer

bash "$PINTICK_SOURCE/tools/amalgamate.sh" fresh
diff -rq fresh "$PINTICK_SOURCE/single_include/pintick" || fail "run tools/amalgamate.sh"

expect_once() { [[ -z $(grep -E "$2" "$1" | sort | uniq -d) ]] || fail "$1 holds a file twice"; }
expect_once fresh/pintick.hpp '^#define PINTICK_\w+_HPP$'

# A file that two unrelated opt-ins share is there once, and reaches each of them and no one else.
mkdir -p small/pintick
echo '#pragma once' >small/pintick/base.hpp
echo '#include "pintick/base.hpp"' >small/pintick/pintick.hpp
printf '#ifdef PINTICK_%s\n#include "pintick/%s.hpp"\n#endif\n' A a B b >>small/pintick/pintick.hpp
for name in a b; do printf '#pragma once\n#include "pintick/shared.hpp"\n%s\n' $name >small/pintick/$name.hpp; done
printf '#pragma once\nshared\n' >small/pintick/shared.hpp
awk -v root=small/ -f "$PINTICK_SOURCE/tools/amalgamate.awk" >small.hpp
expect_once small.hpp '^shared$'
seen_with() { "$compiler" -E -P "$@" small.hpp | xargs; }
seen="$(seen_with),$(seen_with -DPINTICK_A),$(seen_with -DPINTICK_B),$(seen_with -DPINTICK_{A,B})"
[[ $seen == ',shared a,shared b,shared a b' ]] || fail "the opt-ins see: $seen"

flags=(-std=c++20 -Wall -Wextra -Werror -I "$PINTICK_SOURCE/single_include")
"$mpi_compiler" "${flags[@]}" -fopenmp -DPINTICK_WITH_{HWLOC,OPENMP,MPI,KERNELS} \
  "$programs/pinned_dgemm.cpp" -lhwloc -o pinned_dgemm &
"$compiler" "${flags[@]}" -O2 "$PINTICK_SOURCE/examples/single_header/first_result.cpp" -o first_result
wait $!

expect_status 0 ./first_result
expect_text out '^sum: [0-9.]+ [nu]s per call \(95% interval'
OMP_NUM_THREADS=1 expect_status 0 launch 1 ./pinned_dgemm
expect_text out 'FLOP/s'
