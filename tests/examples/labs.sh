#!/usr/bin/env bash
# labs.sh [LAB]: every lab runs and draws, or only LAB.
# Confined to one CPU, those that need more say so and print no timing.
source "$(dirname "$0")/../support/common.sh"
need taskset
run=$PINTICK_SOURCE/examples/labs/run.sh
one_cpu=$("$PINTICK" plan --threads 1 --format json | jq '.placement[0].cpus[0]')
cores=$(count_cores)
timing='[0-9] ([num]?s|[kMGT]?(B|FLOP)/s)'

run_measured_lab() {
  expect_status 0 "$run" "$1"
  expect_text out "$timing +#{40}$"
  cp out "$1.out"
}

if (($# > 0)); then
  ((cores >= 2)) || skip "needs 2 cores"
  run_measured_lab "$1"
  exit
fi

for lab in shared_core os_core false_sharing synchronised_start hybrid policies first_touch; do
  expect_status 0 taskset -c "$one_cpu" "$run" $lab
  expect_text out 'cannot show the effect'
  ! grep -E "$timing" out || fail "$lab printed a timing that it cannot have measured"
done

measured=(cache_knee)
((cores < 2)) || measured+=(shared_core os_core false_sharing hybrid)
for lab in "${measured[@]}"; do run_measured_lab "$lab"; done
if ((cores >= 2)); then
  # Other tests may disturb the earlier cases, so only the last one's warning is read.
  sed -n '/^Two threads, one CPU/,$p' shared_core.out | tr -s ' \n' ' ' >stacked
  expect_text stacked "2 of the measurement's own threads are confined to CPU [0-9]+, and take turns"
  for layout in '1 rank x [0-9]+ threads' '2 ranks x [0-9]+ threads?'; do
    [[ $(grep -cE "$layout .*$timing" hybrid.out) == 2 ]] || fail "not both steps for $layout: $(cat hybrid.out)"
  done
fi

expect_refusal 'Choose a lab: cache_knee' "$run" no_such_lab
