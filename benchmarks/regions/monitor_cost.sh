#!/usr/bin/env bash
# monitor_cost.sh PINTICK PROGRAM...: the peak memory and the CPU time of each rank's monitor, beside a
# program on two ranks. They are read ten times a second, so the last moment is missing.
set -euo pipefail
pintick=$1
shift
declare -A figures=()
start=$SECONDS
supervisors=$(mktemp)
# shellcheck disable=SC2016 # Each rank's shell expands it.
mpirun -n 2 sh -c 'echo $$ >&2; exec "$0" run --profile --format json --output /dev/null -- "$@"' "$pintick" "$@" \
  >/dev/null </dev/null 2>"$supervisors" &
launch=$!
trap 'rm "$supervisors"' EXIT
while kill -0 "$launch" 2>/dev/null; do
  sleep 0.1
  for monitor in $(pgrep --exact pintick-monitor --parent "$({ echo $$ && grep -xE '[0-9]+' "$supervisors"; } | paste -sd,)"); do
    figure=$(awk '/^VmHWM/ { peak = $2 / 1024 } FILENAME ~ /schedstat/ && peak { printf "%.1f MiB, %.3f s of CPU", peak, $1 / 1e9 }' \
      "/proc/$monitor"/{status,schedstat} 2>/dev/null) || continue
    [[ -z $figure ]] || figures[$monitor]=$figure
  done
done
wait "$launch"
printf "%s in a run of $((SECONDS - start)) s\n" "${figures[@]}"
