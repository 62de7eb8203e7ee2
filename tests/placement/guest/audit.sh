#!/usr/bin/env bash
# audit.sh WHERE WORKERS: faults that masks alone do not show. The kernel has isolcpus=12-15.
source "$(dirname "$0")/../../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
where=$1 workers=$2
check=("$PINTICK" check --format json)

OMP_NUM_THREADS=2 taskset -c 12,14 "${check[@]}" >fault.json
expect_alarms fault.json threads-stacked
expect_json fault.json '.findings[0].cause | contains("isolcpus")'
read -ra advice < <(advised fault.json threads-stacked)
OMP_NUM_THREADS=2 taskset -c 12,14 "$PINTICK" "${advice[@]:1}" "${check[@]}" >cured.json
expect_json cured.json '[.placement[] | select(.idle | not).last_cpu] == [12, 14]'
expect_alarms cured.json
OMP_NUM_THREADS=2 taskset -c 4,6 "${check[@]}" >healthy.json
expect_alarms healthy.json

export OMP_NUM_THREADS=2
taskset -c 0-7 numactl --membind 1 "${check[@]}" >fault.json
expect_alarms fault.json remote-memory
read -ra advice < <(advised fault.json remote-memory)
taskset -c 0-7 "${advice[@]}" "${check[@]}" >cured.json
expect_alarms cured.json
taskset -c 0-7 numactl --interleave all "${check[@]}" >healthy.json
expect_alarms healthy.json
audit_running 2 taskset -c 0-7 "$workers" memory 8
expect_alarms check.json remote-memory
audit_running 2 taskset -c 0-7 "$workers" memory 4
expect_alarms check.json

audit_running 2 "$PINTICK" run --cpus 0-7 -- "$workers" escape 10
expect_json check.json 'any(.findings[]; .id == "left-mask" and (.message | contains("CPU 10")))'
audit_running 2 "$PINTICK" run --cpus 0-7 -- "$workers" escape 4
expect_alarms check.json

# OpenMP's other threads get a core each, while the first passes all of the rank's CPUs on.
expect_equal "$("$PINTICK" run --cpus 0-7 --threads 3 -- "$where")" '0 0,2,4 2 4'
# With CPUs to spare, the teams of child processes must not all take the same places.
expect_equal "$(OMP_NUM_THREADS=2 taskset -c 0-7 "$PINTICK" run -- "$where")" '0 0-7 0-7'
