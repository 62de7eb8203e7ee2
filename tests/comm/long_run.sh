#!/usr/bin/env bash
# A long run shows progress on a terminal only, and keeps its points when it is interrupted.
source "$PINTICK_SOURCE/tests/support/common.sh"
need script pgrep

endless=("$PINTICK" bench latency -m 1:64 -i 2000000000)

catches_signals() {
  local rank
  rank=$(pgrep -n -f "^$PINTICK bench latency.*$scratch") || return 1
  (((0x$(awk '/^SigCgt/ { print $2 }' "/proc/$rank/status") & 0x4002) == 0x4002))
}

# interrupt SIGNAL ARGUMENT...: signals the launcher, as Ctrl-C or a batch system does.
interrupt() {
  set -m # Without job control, a background job would ignore SIGINT.
  bash "$PINTICK_SOURCE/tests/support/launch.sh" 2 env "${endless[@]}" "${@:2}" >out 2>err &
  local launcher=$!
  set +m
  for _ in {1..200}; do
    if catches_signals; then break; fi
    sleep 0.1
  done
  sleep 1.2
  kill "-$1" "$launcher"
  wait "$launcher" || true
}

interrupt TERM --output "$scratch/kept.json"
expect_json kept.json '.series[0].points | length == 7 and all(.value > 0)'
expect_json kept.json 'any(.findings[]; .id == "incomplete-run" and .severity == "warning")'
! grep -q 's left' err || fail "progress went to a file"

script -qec "bash '$PINTICK_SOURCE/tests/support/launch.sh' 2 ${endless[*]@Q} --seconds 1.7 >out" \
  /dev/null >terminal </dev/null
expect_text terminal 'latency \[[#.]{20}\]'
! grep -q 's left' out || fail "progress went to standard output"
