#!/usr/bin/env bash
# Case B: a barrier that stops scaling, and the host behind it.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/simgrid.sh"
need_simgrid

# answer OUTPUT SIMULATION...: what pintick report makes of it.
answer() { simulate --hosts 32 --jitter 0.02 "${@:2}" | "$PINTICK" report --format json >"$1"; }

answer healthy.json comm_simulated barrier
expect_alarms healthy.json
expect_json healthy.json 'any(.findings[]; .id == "scaling-fit" and (.message | test("a doubling")))'

# Host 11 joins at 16 ranks.
answer broken.json --high-latency 11:20 comm_simulated barrier
expect_alarms broken.json scaling-break
expect_json broken.json 'any(.findings[]; .id == "scaling-break" and .at == 16)'

answer late.json --slow-host 20:0.7 comm_simulated arrivals
expect_json late.json 'any(.findings[]; .id == "late-rank" and .hosts == ["node20"])'

answer doctor.json --high-latency 11:20 --slow-host 20:0.92 simulated_doctor 60 128
expect_alarms doctor.json slow-host slow-link
expect_json doctor.json '.about.exclude == "node11,node20"'
