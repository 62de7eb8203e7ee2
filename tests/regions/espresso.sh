#!/usr/bin/env bash
# Quantum ESPRESSO, a real plane-wave code in Fortran, keeps its result under the profiler.
source "$(dirname "$0")/regions.sh"
need pw.x
need_corpus
pseudopotential=/usr/share/espresso/pseudo/Si.pz-vbc.UPF
[[ -f $pseudopotential ]] || skip "needs quantum-espresso-data"
cp "$pseudopotential" .

OMP_NUM_THREADS=1 launch 2 "$PINTICK" run --profile -- pw.x -in "$PINTICK_CORPUS/silicon.in" >log || fail "$(cat log)"
expect_text log '^! +total energy += +-15.84452722 Ry'
expect_region MPI_Alltoall '.calls == 2 * 1757 and .ranks == 2 and .bytes > 0'
expect_region MPI_Allreduce '.calls == 2 * 889'
expect_region MPI_Barrier '.calls == 2 * 1500'
