#!/usr/bin/env bash
# guard_cost.sh BUILD ROUNDS: what the write guard of `pintick tune` costs a trial on two ranks.
# Each round runs one trial without the guard, one with a guard for each rank, as under srun or the
# mpirun that tune finds, and one with a guard around mpirun, as with --launcher. The order rotates.
set -euo pipefail
build=$(realpath "$1") rounds=$2
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
cd "$directory"

run_trial() {
  local options=()
  [[ $1 != off ]] || options=(--writable /)
  [[ $1 != launcher ]] || options=(--launcher 'mpirun -n {ranks} --bind-to none')
  local tune=("$build/bin/pintick" tune --ranks 2 --threads 1 --format json "${options[@]}" --
    "$build/benchmarks/tune/guard_workloads")
  rm -rf pintick-tune
  {
    cat "$("${tune[@]}" | jq -r '.tuning.trials[0].log')"
    "${tune[@]}" empty | jq '{"empty MPI program": .tuning.trials[0].seconds}'
  } </dev/null | jq -cs --arg mode "$1" '{($mode): add}'
}

modes=(off rank launcher)
for ((round = 0; round < rounds; ++round)); do
  for turn in 0 1 2; do run_trial "${modes[(round + turn) % 3]}"; done 2>/dev/null | jq -cs add
done | jq -rs '
  def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
  def shorten: . * 1000 | round / 1000;
  ["", "off (us)", "rank (us)", "launcher (us)", "rank/off", "launcher/off"],
  ((.[0].off | keys_unsorted[]) as $key | [$key,
    (("off", "rank", "launcher") as $mode | map(.[$mode][$key] * 1e6) | median | shorten),
    (("rank", "launcher") as $mode | map(.[$mode][$key] / .off[$key]) | median | shorten)]) | @tsv'
