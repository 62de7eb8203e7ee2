#!/usr/bin/env bash
# hosts.sh COMM_TEST: real MPI across four hosts whose clocks differ by known amounts.
source "$PINTICK_SOURCE/tests/support/common.sh"
source "$PINTICK_SOURCE/tests/support/hosts.sh"

read_clocks() { grep -o '{"host".*}' out | tee -a /dev/stderr | jq -s 'sort_by(.host)' >clocks.json; }

start_hosts 4
shift_clock 1 3600
shift_clock 2 7

expect_status 0 launch_on_hosts 2 "$1" --test-case='ranks on one host share*'
read_clocks
expect_json clocks.json 'length == 8 and all(.clocks == 4 and .error < 0.02)'
expect_json clocks.json 'all((.offset + ({node1: 3600, node2: 7}[.host] // 0) | fabs) <= .error)'

drift_clock 3 1.0005
expect_status 0 launch_on_hosts 1 "$1" --no-skip
read_clocks
expect_json clocks.json '(.[3].drift + 500e-6 | fabs) < 200e-6 and (.[1].drift | fabs) < 200e-6'
