#!/usr/bin/env bash
# A signal that asks for the timings saves them every time, and USR1 and USR2 end nothing.
source "$(dirname "$0")/setup.sh"
compile_plain
compile_with_regions

expect_status 138 ./plain request_reports
PINTICK_REPORT_ON=USR1,USR2 PINTICK_OUTPUT=report.json expect_status 0 launch 1 ./with_regions request_reports
expect_calls first.json sum 1
expect_calls second.json sum 2

rm ./*.json
expect_status 0 "$PINTICK" run --profile --report-on usr1,usr2 -o report.json -- ./plain request_reports
expect_calls first.json MPI_Allreduce 1
expect_calls second.json MPI_Allreduce 2
expect_calls report.json MPI_Allreduce 3

# Before MPI_Init, or in a script around the program, there is nothing to save yet.
# shellcheck disable=SC2016
expect_status 0 "$PINTICK" run --profile --report-on USR1 -- sh -c 'kill -USR1 $$'
# shellcheck disable=SC2016
expect_status 140 "$PINTICK" run --profile --report-on USR1 -- sh -c 'kill -USR2 $$'
