#!/usr/bin/env bash
source "$(dirname "$0")/tutorial.sh"
need mpif90 gfortran make

next_step
lacking=$(block make 1 | grep -vxFf Makefile || true)
[[ -z $lacking ]] || fail "the example's Makefile lacks: $lacking"

next_step
expect_shown "warning \[imbalance\] In 'scf/nonlocal/project', rank 1 " 'waiting for ranks' 'load balance [5-7][0-9]%'

next_step
expect_shown 'note \[faster\]'
expect_json after.json ".profile.efficiency.load_balance > $(jq .profile.efficiency.load_balance before.json)"

next_step
expect_shown "warning \[small-io\] save_bands \(plane_wave.f90:$(grep -n 'flush (file)' plane_wave.f90 | cut -d: -f1)\)"
expect_not_printed '\[imbalance\]'
cp bands.bin flushed.bin

next_step
expect_shown 'ranks on 2 cores'
expect_not_printed '\[small-io\]'
cmp bands.bin flushed.bin

next_step
expect_shown 'block=1 \(baseline\)' 'note \[faster-launch\]' 'In the job script: .*plane_wave 32'
expect_not_printed '^warning'
expect_no_step_left
