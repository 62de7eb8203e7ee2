#!/usr/bin/env bash
# The checks of pintick bench copy and memory-latency that rest on real time.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need jq

# A load from the first-level cache takes a few cycles, and one from 64 MiB many times that.
expect_status 0 "$PINTICK" bench memory-latency -m 4K:64M -i 9 --format json
expect_json out '.series[0].points | .[0].value > 1e-10 and .[-1].value > 2 * .[0].value'

# An interrupted run keeps its points, even while it warms up.
expect_status 143 timeout --preserve-status 1.5 "$PINTICK" bench copy --size 8M -i 9 -x 100000000 --format json
expect_json out '.series[0].points | length == 1'
expect_status 130 timeout --preserve-status -s INT 3 "$PINTICK" bench copy --seconds 4 --format json
expect_json out '(.series[0].points | length > 0) and any(.findings[]; .id == "incomplete-run")'
