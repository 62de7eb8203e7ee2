#!/usr/bin/env bash
# The calls of region.h use the packages of every library that links pintick::regions, and a second
# pin has all the CPUs that the first had.
source "$(dirname "$0")/regions.sh"
source "$(dirname "$0")/../placement/setup.sh"
need_two_cpus

expect_status 1 "$built/packages_alone"
expect_equal "$(cat out)" $'0 on 1\n0 on 2\n1'
# C and Fortran have no --oversubscribe to pass.
expect_text err 'ask for fewer, in the call or in OMP_NUM_THREADS'
! grep -- --oversubscribe err || fail "the remedy is an option of the command line"
expect_text err 'pintick_report_mpi: .* link pintick::regions and pintick::mpi'

# check LINKAGE [VARIABLE=VALUE...]
check() {
  rm -f report.json
  expect_status 0 launch 1 env "${@:2}" taskset -c 0,1 "$built/packages_$1"
  expect_equal "$(cat out)" 'pin 0: 2 on 2
again 0: 2 on 2
fewer 0: 1 on 1
more 0: 2 on 2
thrown 1: 2 on 2
report 0: 2 on 2'
  expect_text err 'pintick_audit_mpi: .* threw'
  expect_region solve '.calls == 1'
  expect_json report.json '(.layouts | length) == 1 and .processes[0].launch_mask == [0, 1]'
}

check static
check shared OMP_PROC_BIND=true
offer_libomp
check shared "LD_LIBRARY_PATH=$PWD/libomp"
check static "LD_LIBRARY_PATH=$PWD/libomp" OMP_PROC_BIND=true
