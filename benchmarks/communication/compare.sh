#!/usr/bin/env bash
# compare.sh BUILD LAUNCHES latency|bandwidth [PEER...]
# Launches pintick's default sweep and a peer in turn on two ranks. The peer prints sizes and values
# as OSU does, or is another pintick that prints JSON. By default it is plain_loop.
set -euo pipefail
build=$1 launches=$2 kernel=$3
peer=("${@:4}")
((${#peer[@]})) || peer=("$build/benchmarks/communication/plain_loop" "$kernel")

timed_launch() {
  local start=$EPOCHREALTIME
  mpirun -n 2 --bind-to core "$@" >"$output"
  seconds=$(jq -n "$EPOCHREALTIME - $start")
}

read_json() {
  jq -c --argjson seconds "$seconds" '.series[0] | (if .unit == "s" then 1e6 else 1e-6 end) as $scale |
    .points | map(select(.label != "refined") | {key: "\(.x)", value: (.value * $scale)}) |
    from_entries + {$seconds}' "$output"
}

ours() {
  timed_launch "$build/bin/pintick" bench "$kernel" --format json
  read_json
}

theirs() {
  timed_launch "${peer[@]}"
  if [[ $(head -c 1 "$output") == '{' ]]; then
    read_json
    return
  fi
  jq -cRn --argjson seconds "$seconds" '[inputs | capture("^(?<key>[0-9]+) +(?<value>[0-9.]+)") |
    .value |= tonumber] | from_entries + {$seconds}' "$output"
}

output=$(mktemp)
trap 'rm -f "$output"' EXIT
for ((i = 0; i < launches; ++i)); do
  ours
  theirs
done | jq -rs '
  def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
  def spread: median as $middle | map(. / $middle - 1 | fabs) | add / length * 100;
  def short: . * 1000 | round / 1000;
  [range(0; length; 2) as $i | .[$i:$i + 2]] as $turns |
  def column($side; $key): $turns | map(.[$side][$key]);
  def mean_spread($side): $turns[0][1] | del(.seconds) | keys | map(column($side; .) | spread) | add / length;
  ["", "pintick", "peer", "ratio", "spread%", "peer%"],
  (("8", "65536", "4194304", "seconds") as $key | [$key] + ([
    (column(0; $key), column(1; $key), ($turns | map(.[0][$key] / .[1][$key])) | median),
    (column(0; $key), column(1; $key) | spread)] | map(short))),
  ["all", "", "", "", (mean_spread(0), mean_spread(1) | short)] | @tsv'
