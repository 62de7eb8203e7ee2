#!/usr/bin/env bash
# A baseline that hangs is stopped, also by default.
source "$(dirname "$0")/../support/common.sh"
need jq faketime
unset OMP_NUM_THREADS SLURM_JOB_ID
exec </dev/null
# An hour passes in a second for tune, but not for the program.
tune=(timeout 60 faketime -f '+0 x3600' "$PINTICK" tune --threads 1 --format json)
expect_refusal 'raise --timeout' "${tune[@]}" -- LD_PRELOAD= sleep 600
expect_status 0 "${tune[@]}" --timeout 1e6 -- LD_PRELOAD= sleep 1.2
# Each step restarts the timeout.
expect_status 0 "${tune[@]}" --step 'step (\S+)' --timeout 7200 -- LD_PRELOAD= \
  sh -c 'for _ in 1 2 3 4 5 6 7 8 9 10; do echo step 1; sleep 0.25; done'
