#!/usr/bin/env bash
# Two ranks with a core each start together, are not said to overlap, and get short windows.
source "$PINTICK_SOURCE/tests/support/common.sh"
need_cpus 2

expect_status 0 launch 2 "$PINTICK" bench barrier --policy scatter --format json
expect_json out '.measurements[0].metrics | .clock_error_seconds == 0 and .start_skew_seconds < 1e-5'
expect_status 0 launch 2 "$PINTICK" bench latency --size 8 --policy scatter --format json
expect_json out '.series[0].tags.shared != "varying" and all(.findings[]; .id != "ranks-overlap")'
expect_status 0 launch 2 "$PINTICK" bench bandwidth --size 256K,4M --policy scatter --format json
expect_json out '.series[0].points | map(.metrics.window) == [64, 8]'
