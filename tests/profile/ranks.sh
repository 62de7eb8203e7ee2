#!/usr/bin/env bash
# Ranks that are kept off their CPUs are not blamed on MPI or on their work.
source "$(dirname "$0")/profile.sh"
need_cpus 2
need taskset
need_sampling
use_messages "$@"

busy_cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
taskset -c "$busy_cpu" sh -c 'while :; do :; done' &
other_job=$!
at_exit "kill $other_job 2>/dev/null"
profile_ranks 2 -- ./messages transpose long
expect_alarms report.json disturbed
expect_finding disturbed '^Rank 0 '
expect_profile '.ranks[0] | .cpu_seconds < 0.7 * .seconds and .metrics.run_queue_seconds > 0.3 * .seconds'
# The bars and the rows agree, though much of the time in MPI was spent without a CPU.
expect_profile '(.split | .transfer_seconds + .waiting_seconds + .unsplit_seconds) / ([.call_sites[].seconds] | add) - 1 | fabs < 0.001'

# The program then has no descriptor with which to reach the monitor.
PINTICK_OUTPUT='' expect_status 3 taskset -c "$busy_cpu" "$PINTICK" run --profile --format text -- "$built/delicate" no_descriptors_left
expect_text err 'warning \[disturbed\]'
! grep ' 0 B' err || fail "unknown memory is shown as none"
kill "$other_job"

source "$PINTICK_SOURCE/tests/support/quota.sh"
with_quota 50 profile -- "$built/shares"
expect_alarms report.json throttled
expect_profile '.split | (.off_cpu_seconds / add - 0.5 | fabs) < 0.05'
