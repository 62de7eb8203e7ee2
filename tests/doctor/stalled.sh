#!/usr/bin/env bash
# stalled.sh STALLED_MEMORY: a signal during a step that cannot be cut short loses no results.
source "$(dirname "$0")/../support/common.sh"
need jq
preload=(env LD_PRELOAD="$1")

# interrupt_when_stalled SIGNAL COMMAND...: sets status, and leaves the output in the file out.
interrupt_when_stalled() {
  rm -f stalled
  "${@:2}" >out 2>err &
  local process=$!
  until [[ -e stalled ]]; do
    kill -0 "$process" || fail "'${*:2}' never stalled: $(cat out err)"
    sleep 0.05
  done
  kill "-$1" "$process"
  status=0
  wait "$process" || status=$?
}
expect_incomplete() { expect_json "$1" 'any(.findings[]; .id == "incomplete-run" and .severity == "warning")'; }

STALLED_BUFFER=1 interrupt_when_stalled TERM "${preload[@]}" "$PINTICK" doctor --seconds 2 --format json
((status == 143)) || fail "doctor gave status $status: $(cat out err)"
expect_incomplete out
expect_json out '(.about.verdict | test("is partial")) and (.placement | length > 0)'
expect_json out 'any(.findings[]; .message | test("unseen: hosts, .*sweeps"))'

STALLED_BUFFER=1 interrupt_when_stalled TERM bash "$PINTICK_SOURCE/tests/support/launch.sh" 2 \
  "${preload[@]}" "$PINTICK" doctor --seconds 2 --output ranks.json
expect_incomplete ranks.json

# Each size has two buffers, so the first size is measured before the third buffer stalls.
sweep=("${preload[@]}" "$PINTICK" bench copy -m 16M:32M -i 2 --format json)
STALLED_BUFFER=3 interrupt_when_stalled HUP "${sweep[@]}"
((status == 129)) || fail "bench gave status $status: $(cat out err)"
expect_incomplete out
expect_json out '[.measurements[].name | test("^copy .16.* MiB")] == [true]'

expect_status 0 "${sweep[@]}"
expect_json out '(.measurements | length) == 2 and all(.findings[]; .id != "incomplete-run")'
