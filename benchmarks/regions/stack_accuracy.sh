#!/usr/bin/env bash
# stack_accuracy.sh PINTICK PAIRS COMMAND...: runs the command on two ranks under the profiler and under
# `perf record --call-graph dwarf`, in turn. It prints the share of complete stacks, and the mean
# inclusive share of the ten largest functions by both tools. Needs perf, python3 and readelf.
# perf needs root to see the kernel. AS_USER is a prefix that runs the profiler's launches as another user.
set -euo pipefail
pintick=$1
pair_count=$2
shift 2
read -ra as_user <<<"${AS_USER:-}"
scratch=$("${as_user[@]}" mktemp -d)
trap 'rm -r "$scratch"' EXIT
for ((pair = 0; pair < pair_count; ++pair)); do
  "${as_user[@]}" "${MPIEXEC:-mpiexec}" -n 2 "$pintick" run --profile --output "$scratch/$pair.json" -- "$@" >/dev/null
  # shellcheck disable=SC2016 # Each rank's shell expands it.
  "${MPIEXEC:-mpiexec}" -n 2 sh -c 'exec perf record -q -N -e cpu-clock -F 200 --call-graph dwarf,65528 -o "$0.$$.data" -- "$@"' \
    "$scratch/$pair" "$@" >/dev/null
  for data in "$scratch"/*.data; do
    perf script -i "$data" -F comm,ip,sym,dso --no-inline --max-stack 1024 >>"$scratch/perf.txt" 2>/dev/null
    rm "$data"
  done
done
python3 "$(dirname "$0")/stack_accuracy.py" "$scratch"/perf.txt "$scratch"/*.json
