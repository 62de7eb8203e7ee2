#!/usr/bin/env bash
# The declarations of each header compile alone, and the single header with each opt-in.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$PWD/build/headers
rm -rf "$out"
mkdir -p "$out"
read -ra mpi_headers < <(mpicxx.openmpi --showme:incdirs | sed 's/[^ ]*/-isystem &/g')
flags=(-fopenmp -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -DOMPI_SKIP_MPICXX
  "${mpi_headers[@]}")
in_parallel() { xargs -L 1 -P "$(nproc)" "$@" "${flags[@]}"; }

# These are precompiled, largest first. A header gets the first one that it includes anyway, so it
# sees nothing that it would not see alone. Unlike g++, clang keeps the instantiated templates too.
common=(records/report records/result base/cpu_set base/text)
for name in "${common[@]}"; do
  echo "#include \"pintick/$name.hpp\"" >"$out/${name##*/}.hpp"
  echo "-x c++-header $out/${name##*/}.hpp -o $out/${name##*/}.pch"
done | in_parallel clang++-22 -std=c++20 -DPINTICK_COMPILED -Iinclude -fpch-instantiate-templates

# For the same reason one run can check a chain of headers, each of which includes the one before.
# shellcheck disable=SC2016 # awk expands these.
git ls-files 'include/*.hpp' | xargs awk -v common="${common[*]}" -v out="$out" '
  function includes(file, target,    list, i) {
    if ((file, target) in known) return known[file, target]
    known[file, target] = 0
    for (i = split(direct[file], list); i > 0; --i)
      if (list[i] == target || includes(list[i], target)) return known[file, target] = 1
    return 0
  }
  # The unchecked header with the most includes, among those that `outer` includes, or among all.
  function largest_within(outer,    file, best) {
    for (file in unchecked)
      if ((outer == "" || includes(outer, file)) && (best == "" || size[file] > size[best])) best = file
    return best
  }
  FNR == 1 { direct[FILENAME] = ""; unchecked[FILENAME]; conditional = 0 }
  /^#if/ { conditional = 1 }
  /^#include "/ && !conditional { direct[FILENAME] = direct[FILENAME] " include/" substr($2, 2, length($2) - 2) }
  END {
    for (file in unchecked) for (other in unchecked) size[file] += includes(file, other)
    names = split(common, name)
    while ((file = largest_within("")) != "") {
      for (chain = ""; file != ""; file = largest_within(first = file)) {
        chain = " -include " file chain
        delete unchecked[file]
      }
      for (n = 1; n <= names && !includes(first, "include/pintick/" name[n] ".hpp"); ++n) {}
      short = name[n]
      sub(/.*\//, "", short)
      print (n <= names ? "-include-pch " out "/" short ".pch" : "") chain
    }
  }' | in_parallel clang++-22 -std=c++20 -DPINTICK_COMPILED -fsyntax-only -Iinclude -x c++ /dev/null

printf -- '-DPINTICK_%s\n' WITH_{HWLOC,OPENMP,MPI,KERNELS} IMPLEMENTATION |
  in_parallel g++ -std=c++20 -DPINTICK_COMPILED -fsyntax-only -include single_include/pintick/pintick.hpp -x c++ /dev/null
rm -r "$out"
