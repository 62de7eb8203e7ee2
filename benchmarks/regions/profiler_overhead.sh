#!/usr/bin/env bash
# profiler_overhead.sh PINTICK PAIRS PROGRAM...: the wall time of a program on two ranks with the
# profiler over its time without, in pairs that alternate which goes first. If OWN_SECONDS is set,
# it is a command that runs beside each launch, waits for the program's own time and prints it. That
# is used instead, and the rest of the launch is skipped. With PEER=perf, `perf record` with DWARF
# stacks and `perf report` take the profiler's place.
set -euo pipefail
pintick=$1 pairs=$2
shift 2

profiler=("$pintick" run --profile --format json --output /dev/null --)
if [[ ${PEER:-} == perf ]]; then
  # shellcheck disable=SC2016 # Each rank's shell expands it.
  profiler=(bash -c 'data=$(mktemp); perf record -q -N -e cpu-clock -F 100 --call-graph dwarf,32768 -o "$data" -- "$@" &&
    perf report -i "$data" --stdio >/dev/null 2>&1; rm -f "$data" "$data.old"' -)
fi

seconds() {
  local start=$EPOCHREALTIME
  if [[ -n ${OWN_SECONDS:-} ]]; then
    OMPI_MCA_odls_base_sigkill_timeout=0 mpirun -n 2 "$@" &>/dev/null </dev/null &
    local launch=$! status=0
    timeout 120 bash -c "$OWN_SECONDS" || status=$?
    kill "$launch" 2>/dev/null || true
    wait "$launch" || true
    ((status == 0)) || echo "OWN_SECONDS failed, or waited two minutes. Try: mpirun -n 2 $*" >&2
    return "$status"
  else
    mpirun -n 2 "$@" >/dev/null </dev/null
    awk "BEGIN { print $EPOCHREALTIME - $start }"
  fi
}

for ((pair = 0; pair < pairs; ++pair)); do
  ((pair % 2)) || plain=$(seconds "$@")
  profiled=$(seconds "${profiler[@]}" "$@")
  ((pair % 2 == 0)) || plain=$(seconds "$@")
  awk "BEGIN { printf \"%.4f = %.3f s / %.3f s\n\", $profiled / $plain, $profiled, $plain }"
done | sort -n | awk '{ print; ratio[NR] = $1 }
  END {
    if (NR == 0) exit
    low = int(NR / 2 - 0.98 * sqrt(NR))
    print "median ratio of", NR, "pairs:", (ratio[int((NR + 1) / 2)] + ratio[int(NR / 2) + 1]) / 2
    if (low > 0) print "95% interval", ratio[low], "to", ratio[NR + 1 - low]
  }'
