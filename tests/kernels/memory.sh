#!/usr/bin/env bash
# pintick bench stream, copy and memory-latency, end to end.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need jq

expect_status 0 launch 2 "$PINTICK" bench stream --size 1M -i 3 --format json
expect_json out '[.series[].name] == ["copy", "scale", "add", "triad"]'
expect_json out 'all(.series[]; .unit == "B/s" and all(.points[]; .value > 0))'
expect_json out '.measurements[-1].work.amount == 2 * 3 * 1048576'

expect_status 0 "$PINTICK" bench copy -m 4K:16K -i 3 --format json
expect_json out '[.series[0].points[].x] == [4096, 8192, 16384]'

expect_refusal 'smaller --size' launch 2 "$PINTICK" bench stream --size 900T
expect_refusal 'smaller --size' "$PINTICK" bench memory-latency --size 900T
expect_refusal 'size of 0' "$PINTICK" bench copy -m 0:4K

# Too few samples for a 95% interval.
for kernel in copy memory-latency stream; do
  expect_status 0 "$PINTICK" bench "$kernel" --size 64K -i 3
  expect_text out '75% interval'
  ! grep -q '95% interval' out || fail "three samples of $kernel gave: $(cat out)"
done
