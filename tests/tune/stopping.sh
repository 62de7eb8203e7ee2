#!/usr/bin/env bash
# However pintick tune is stopped, its trial ends with it, and it goes on from what it saved.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/tune/planted_setup.sh"
job=(--format json --param 'mode=usual,pause' -- ./planted.sh '{mode}')

# stop_with SIGNAL STATUS
stop_with() {
  rm -f "$WITNESS/paused"
  "${tune[@]}" "${job[@]}" >../out 2>../err &
  local search=$! status=0
  until [[ -e $WITNESS/paused ]]; do
    kill -0 "$search" || fail "tune ended: $(cat ../err)"
    sleep 0.02
  done
  kill "-$1" "$search"
  wait "$search" || status=$?
  ((status == $2)) || fail "SIG$1 gave status $status: $(cat ../err)"
}

stop_with INT 130
expect_nothing_left
expect_json ../out '(.tuning.trials | length) == 1 and any(.findings[]; .id == "incomplete-run")'
stop_with KILL 137
flock --wait 20 "$WITNESS/lock" true || fail "the trial outlived a killed tune"

expect_status 0 "${tune[@]}" --seconds 0.5 "${job[@]}"
expect_nothing_left
expect_json out '(.tuning.trials | length) == 1 and any(.findings[]; .id == "incomplete-run")'

touch "$WITNESS/go"
expect_status 0 "${tune[@]}" "${job[@]}"
expect_text err 'going on after 1 trial'
expect_json out '.tuning.best.params.mode == "pause"'
expect_alarms out
(($(grep -c ^usual "$WITNESS/launches") == $(jq '[.tuning.trials[] | select(.params.mode == "usual")] | length' out))) ||
  fail "a saved trial was launched again"
