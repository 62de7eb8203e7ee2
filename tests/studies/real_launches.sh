#!/usr/bin/env bash
# real_launches.sh PLANTED_WORK: the gate on real profiles, and the files that an abort leaves.
source "$(dirname "$0")/../support/common.sh"
need jq
need_cpus 2
work=$1
export OMP_NUM_THREADS=1

# profile NAME RANKS ARGUMENT...
profile() { launch "$2" "$PINTICK" run --profile --output "$1.json" -- "$work" "${@:3}"; }

for i in 1 2 3; do
  profile "before$i" 2 0.2
  profile "same$i" 2 0.2
  profile "slow$i" 2 0.25
done
for side in before same slow; do "$PINTICK" report "$side"?.json --output "$side.json"; done
expect_json before.json '.launches | length == 3 and all(.profile.ranks | length == 2)'
expect_status 0 "$PINTICK" compare before.json same.json --fail-on warning
expect_status 1 "$PINTICK" compare before.json slow.json --fail-on warning
expect_text out 'warning \[slower\] The time outside regions and MPI went from 2'
expect_text out '^\(start-up and shutdown\) '

profile aborted 2 0.1 abort 2>err && fail "the job outlived MPI_Abort"
"$PINTICK" report aborted.rank*.json before1.json --output joined.json
# The launcher may end one rank before it has saved.
saved=(aborted.rank*.json)
expect_json joined.json "(.launches | length) == ${#saved[@]} + 1 and
  [.series[] | select(.name == \"time by launch\").points[].metrics.ranks] == [2, 2]"

# A run that ends early is quick, and must not pass the gate for that.
expect_json before1.json '.about | has("unfinished") | not'
for file in "${saved[@]}"; do expect_json "$file" '.about.unfinished == "yes"'; done
profile whole 1 0.1
for ending in abort exit; do
  profile "$ending" 1 0.01 "$ending" 2>err && fail "the job outlived its $ending"
  expect_status 1 "$PINTICK" compare whole.json "$ending.json" --fail-on warning
  expect_text out 'warning \[incomplete-run\] B is only part'
done
