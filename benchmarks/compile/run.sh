#!/usr/bin/env bash
# run.sh OTHER [ROUNDS [CASE...]]: compile times of this checkout and of the one at OTHER, interleaved.
# Prints the medians, and the median of each round's ratio. CXX names the compiler.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
other=$(realpath "$1")
round_count=${2:-5}
cases=("${@:3}")
((${#cases[@]} > 0)) || cases=(example example_compiled composed composed_compiled dgemm dgemm_compiled)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

awk '/^```cpp/ { on = 1; next } on && /^```/ { exit } on' "$root/README.md" >example.cpp
cat >dgemm.cpp <<'END'
#include <pintick/kernels.hpp>
void square(int n, const double* a, double* c) { pintick::kernels::dgemm(n, n, n, 1, a, n, a, n, 0, c, n); }
END
read -ra mpi_flags < <(mpicxx -show | grep -oE -- '-I\S+' | xargs)
composed=(-fopenmp "${mpi_flags[@]}" "$root/benchmarks/compile/composed_kernel.cpp")

# time_compilation CASE CHECKOUT: prints the CPU seconds and the peak memory in KiB.
time_compilation() {
  local arguments
  case $1 in
    example | dgemm) arguments=("$1.cpp") ;;
    example_compiled | dgemm_compiled) arguments=(-DPINTICK_COMPILED "${1%_*}.cpp") ;;
    composed) arguments=(-DPINTICK_IMPLEMENTATION "${composed[@]}") ;;
    composed_compiled) arguments=(-DPINTICK_COMPILED "${composed[@]}") ;;
    *) echo "unknown case $1" >&2 && exit 2 ;;
  esac
  /usr/bin/time -f '%U %S %M' -o usage "${CXX:-g++}" -std=c++20 -O2 -I "$2/include" -c "${arguments[@]}" -o out.o || exit
  awk '{ print $1 + $2, $3 }' usage
}

get_median() { awk "{ print $1 }" rounds | sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'; }

printf '%-18s %8s %8s %6s %8s %9s\n' case 'this s' 'other s' ratio 'this MB' 'other MB'
for case in "${cases[@]}"; do
  for ((round = 0; round < round_count; ++round)); do
    # The order alternates.
    ((round % 2 == 0)) || other_usage=$(time_compilation "$case" "$other")
    this_usage=$(time_compilation "$case" "$root")
    ((round % 2 == 1)) || other_usage=$(time_compilation "$case" "$other")
    echo "$this_usage $other_usage"
  done >rounds
  # shellcheck disable=SC2016 # awk expands these.
  printf '%-18s %8.2f %8.2f %6.2f %8.0f %9.0f\n' "$case" "$(get_median '$1')" "$(get_median '$3')" \
    "$(get_median '$1 / $3')" "$(get_median '$2 / 1000')" "$(get_median '$4 / 1000')"
done
