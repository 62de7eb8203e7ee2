#!/usr/bin/env bash
# profiler.sh [mpich]: `pintick run --profile` on unmodified C and Fortran programs, under the default
# MPI or under Debian's MPICH.
source "$(dirname "$0")/regions.sh"
source "$PINTICK_SOURCE/tests/support/mpich.sh"
suffix=${1:+.$1}
need "mpicc$suffix" "mpif90$suffix" gfortran
here=$PINTICK_SOURCE/tests/regions
expect_status 0 "mpicc$suffix" "$here/calls.c" -o calls

[[ -z $suffix ]] || use_mpich

expect_status 0 launch 2 "$PINTICK" run --profile -- ./calls
expect_text out finished
expect_region MPI_Allreduce '.calls == 6 and .bytes == 24 and .waiting.max > 0.2'
expect_region MPI_Recv '.ranks == 1 and .bytes == 8'
expect_region MPI_Isend '.calls == 2 and .bytes == 0'
expect_region MPI_Alltoallv '.bytes == 16'
expect_region MPI_Gather '.bytes == 8'
expect_json report.json '(.regions | length) == 8 and (.layouts | length) == 1'
expect_finding imbalance 'Outside MPI calls, rank 1 '

expect_status 0 launch 2 "$PINTICK" run --profile --waits --trace trace.json -- ./calls
expect_region MPI_Allreduce '.calls == 6 and .waiting.max > 0.2 and .waiting.max <= .seconds.max'
expect_json report.json '(.regions | length) == 8'
expect_json trace.json '[.traceEvents[] | select(.name == "MPI_Allreduce") | .pid] == [0, 0, 0, 1, 1, 1]'

for binding in 1 2 3; do
  expect_status 0 "mpif90$suffix" -DBINDING=$binding "$here/calls.F90" -o fortran
  rm report.json
  expect_status 0 launch 2 "$PINTICK" run --profile -- ./fortran
  expect_json report.json '[.regions[] | [.path[], .calls, .bytes]] ==
    [["MPI_Alltoall", 10, 80], ["MPI_Barrier", 10, 0], ["MPI_Allreduce", 2, 16]]'
done

launch 2 "$PINTICK" run --profile -- ./calls abort >out 2>&1 && fail "the job outlived MPI_Abort"
expect_region MPI_Allreduce '.calls == 3' report.rank1.json

expect_status 5 "$PINTICK" run --profile -- sh -c 'exit 5'
expect_refusal 'need --profile' "$PINTICK" run --waits -- true
