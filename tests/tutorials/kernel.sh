#!/usr/bin/env bash
source "$(dirname "$0")/tutorial.sh"
need g++ gfortran make

save_block cpp smooth.cpp
next_step
expect_shown 'smooth: [0-9.]+ [mu]s per call \(95% interval' 'FLOP/s'

next_step
expect_shown 'A is threads-1.json and B is threads-2.json' 'smooth [0-9.]+ .FLOP/s [0-9.]+ .FLOP/s'
expect_json threads-2.json '[.measurements[0].placement[].cpus] | length == 2 and (flatten | unique | length) == 2'

next_step
expect_shown 'warning \[disturbed\]' 'Another thread or process is running on CPU'

save_block fortran smooth.f90
save_block make Makefile
next_step
expect_shown '1 rank, 2 threads' 'numbers are threads' 'smooth 2000 ' 'smooth 6e\+08 FLOP'
expect_not_printed '! overloaded|~ shared'
expect_no_step_left
