#!/usr/bin/env bash
source "$(dirname "$0")/tutorial.sh"
[[ $(mpirun --version) == *'Open MPI'* ]] || skip "needs Open MPI"

next_step
expect_shown 'warning \[(threads-stacked|smt-shared)\]'

next_step
expect_shown '1 rank, 2 threads'
expect_not_printed '^warning'

next_step
expect_shown '^Healthy'

next_step
expect_shown 'warning \[foreign-load\]' "'sh' \(pid"
expect_no_step_left
