#!/usr/bin/env bash
# Healthy clusters of 128 hosts, with 2% jitter in every speed and link, give no warning. There are
# three, or twenty with PINTICK_TEST_EXHAUSTIVE set.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/simgrid.sh"
need_simgrid

seeds=({1..3})
[[ -z ${PINTICK_TEST_EXHAUSTIVE:-} ]] || seeds=({1..20})
for seed in "${seeds[@]}"; do
  simulate --hosts 128 --jitter 0.02 --seed "$seed" --cfg smpi/allreduce:redbcast \
    simulated_doctor 60 256 >"$seed.json"
  expect_alarms "$seed.json"
  expect_json "$seed.json" '.about.verdict | startswith("Healthy")'
done
