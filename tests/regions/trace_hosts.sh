#!/usr/bin/env bash
# The trace lines up ranks whose clocks are an hour apart.
source "$(dirname "$0")/regions.sh"
source "$PINTICK_SOURCE/tests/support/hosts.sh"

start_hosts 2
shift_clock 1 3600
expect_status 0 launch_on_hosts 1 env PINTICK_TRACE="$PWD/trace.json" PINTICK_OUTPUT="$PINTICK_OUTPUT" \
  "$built/ranks" late
# No rank leaves a barrier before the other has entered it. A millisecond is left for the clock's error.
expect_json trace.json '[.traceEvents[] | select(.name == "sum")] | group_by(.pid) | transpose |
  length == 4 and all(length == 2 and (map(.ts) | max) < (map(.ts + .dur) | min) + 1000)'
expect_region step '.seconds.max < 60'
