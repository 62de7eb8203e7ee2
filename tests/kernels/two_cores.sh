#!/usr/bin/env bash
# two_cores.sh DUTY: pintick bench core-latency, and noise with a disturbance injected on each core.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need jq taskset
need_cpus 2
# Other programs' work is real noise, but not the injected one. Where allowed, outrank them.
renice -n -20 -p $$ >/dev/null 2>&1 || true
noise=("$PINTICK" bench noise --threads 2 --seconds 1 --format json)

expect_status 0 "$PINTICK" bench core-latency --threads 2 --format json
expect_json out '.series[0].points | length == 1 and .[0].value > 1e-9'
expect_refusal 'needs two CPUs' "$PINTICK" bench core-latency --threads 1

expect_noisy_cores() {
  expect_status 0 "${noise[@]}"
  expect_json out "[.findings[] | select(.id == \"noisy-core\" and .severity == \"warning\") | .at] == $1"
}

expect_noisy_cores '[]'
for cpu in $(jq '.series[0].points[].x' out); do
  taskset -c "$cpu" "$1" 1 9 &
  disturbance=$!
  at_exit "kill $disturbance 2>/dev/null"
  expect_noisy_cores "[$cpu]"
  kill "$disturbance"
done
