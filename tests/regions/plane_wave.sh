#!/usr/bin/env bash
# The Fortran example, with and without its injected imbalance.
source "$(dirname "$0")/regions.sh"
need_cpus 2
cp "$PINTICK_BUILD/examples/plane_wave/plane_wave" . || skip "needs Fortran with MPI and OpenMP"

export OMP_NUM_THREADS=1
expect_status 0 launch 2 ./plane_wave
expect_finding imbalance "'scf/nonlocal[a-z/]*', rank 1 "
expect_region scf/nonlocal/project '.slowest_rank == 1 and .flops > 0'
expect_json report.json '[.placement[] | select(.thread == 0) | .cpus] | length == 2 and .[0] != .[1]'
planted=$(cat out)

# Under the profiler, the MPI calls of pintick_pin are not the program's.
expect_status 0 launch 2 "$PINTICK" run --profile -- ./plane_wave
expect_json report.json '[.regions[].path] | any(. == ["pintick", "MPI_Gatherv"]) and all(. != ["MPI_Gatherv"])'
expect_status 0 launch 2 "$PINTICK" run --profile -o profile.html -- ./plane_wave
expect_text profile.html 'MPI_Gatherv'

# The same atoms, shared evenly. simulated.sh has the balanced control case, since real times are never even.
expect_status 0 launch 2 ./plane_wave balanced
[[ $(cat out) == "$planted" ]] || fail "the result changed: $planted against $(cat out)"
expect_no_finding '^region-'
