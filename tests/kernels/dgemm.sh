#!/usr/bin/env bash
# dgemm.sh ALIASED_MEMORY: pintick bench dgemm, end to end.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need jq taskset
dgemm=("$PINTICK" bench dgemm --size 100 --seconds 0.1)

expect_status 0 launch 2 "${dgemm[@]}" --policy balanced --format json
expect_json out '.series[0] | .name == "dgemm" and .unit == "flop/s" and (.points | length == 1)'
expect_json out '.series[0].points[0] | 0 < .low and .low <= .value and .value <= .high'
expect_json out '.measurements[0].work.amount == 2 * 2 * 100 * 100 * 100'
expect_json out '[.placement[].rank] | unique == [0, 1]'
one_cpu=$(jq '.placement[0].cpus[0]' out)

# Two ranks on one core still run, and say so.
expect_status 0 launch 2 taskset -c "$one_cpu" "${dgemm[@]}" --format json
expect_json out 'any(.findings[]; .severity == "warning")'
expect_json out "[.placement[].cpus] == [[$one_cpu], [$one_cpu]]"
expect_json out '.series[0].points[0].metrics | has("fma_peak_share") | not'

expect_status 0 "${dgemm[@]}" --policy compact,scatter --threads 1,2 --oversubscribe --format json
expect_json out '[.series[0].points[] | [.label, .x]] ==
  [["compact", 1], ["compact", 2], ["scatter", 1], ["scatter", 2]]'
expect_json out 'all(.series[0].points[]; .metrics.fma_peak_share > 0)'

expect_status 0 "${dgemm[@]}" --isa portable -i 7
expect_text out 'kernel portable'
expect_text out 'FLOP/s to .*%'

expect_status 1 env LD_PRELOAD="$1" "${dgemm[@]}" --threads 1 --format json
expect_json out 'any(.findings[]; .id == "validation-failed" and .severity == "error")'

for routine in dgemm:2 zgemm:8; do
  expect_status 0 "$PINTICK" bench "${routine%:*}" --size 12x7x300 --trans cn -i 7 --format json
  expect_json out ".series[0] | .name == \"${routine%:*}\" and .tags.size == \"12x7x300\" and .tags.trans == \"CN\""
  expect_json out ".measurements[0].work.amount == ${routine#*:} * 12 * 7 * 300"
done
for size in 12X7X300 '12 × 7 × 300' 12,7,300; do
  expect_status 0 "$PINTICK" bench dgemm --size "$size" -i 1 --threads 1
  expect_text out 'size 12x7x300'
done

for size in 12x7 12x7x 12x0x3 1x2x3x4 2.5 1x1x999999999 12x7x3k; do
  expect_refusal 'as in 128x256x3812' "$PINTICK" bench zgemm --size "$size"
done
expect_refusal 'memory' "$PINTICK" bench zgemm --size 99999999x99999999x1
expect_refusal 'trans' "${dgemm[@]}" --trans NX
expect_refusal 'size' "$PINTICK" bench dgemm --size 0
expect_refusal 'size' "$PINTICK" bench dgemm --size 99999999999
expect_refusal 'oversubscribe' "${dgemm[@]}" --threads 9999
expect_refusal 'compact' "${dgemm[@]}" --policy tidy
expect_refusal 'cannot run' "${dgemm[@]}" --isa "$([[ $(uname -m) == aarch64 ]] && echo avx2 || echo neon)"
