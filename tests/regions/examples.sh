#!/usr/bin/env bash
# The C example, and the Fortran one built without an install.
source "$(dirname "$0")/regions.sh"

expect_status 0 launch 1 "$PINTICK_BUILD/examples/c_regions/c_regions"
expect_region solve/sweep '.calls == 50 and .bytes > 0'
expect_json report.json '[.placement[] | select(.cpus | length == 1)] | length >= 1'

need make mpif90 mpicxx gfortran
example=$PINTICK_SOURCE/examples/plane_wave
expect_status 0 make -j2 -f "$example/from_source.mk" "VPATH=$example" "PINTICK=$PINTICK_SOURCE" CXXFLAGS=-O0
OMP_NUM_THREADS=1 expect_status 0 launch 1 ./plane_wave
expect_region scf/nonlocal/project '.flops > 0'
expect_status 0 mpif90 -fopenmp -I. "$PINTICK_SOURCE/tests/regions/module.f90" pintick.o pintick_runtime.o \
  -lhwloc -lstdc++ -ldl -o module
OMP_NUM_THREADS=1 expect_status 0 launch 2 ./module
expect_region padded '.calls == 2 and .bytes == 16'
expect_no_finding '^region-'
expect_text err 'MPI is not running'
expect_text err '^rank +host'
[[ $(grep -c "unknown policy 'tidy'" err) == 1 ]] || fail "not one message: $(cat err)"
