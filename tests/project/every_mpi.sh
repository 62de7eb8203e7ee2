#!/usr/bin/env bash
# One install outside the checkout works under Open MPI and MPICH, also with the system's older
# libstdc++ and libgomp first on the library path.
source "$(dirname "$0")/../support/common.sh"
need jq ldd mpiexec.openmpi mpiexec.mpich mpicc.openmpi mpicc.mpich
need_cpus 2
[[ -d $PINTICK_BUILD/lib/pintick/openmpi && -d $PINTICK_BUILD/lib/pintick/mpich ]] ||
  skip "needs a build for both Open MPI and MPICH"

expect_status 0 cmake --install "$PINTICK_BUILD" --prefix "$PWD/prefix"
pintick=$PWD/prefix/bin/pintick
ldd "$pintick" >libraries
expect_text libraries libhwloc
! grep -E 'libmpi|libstdc\+\+' libraries || fail "the command links MPI or a shared C++ runtime"

system_runtime=$(/sbin/ldconfig -p | awk '$1 == "libstdc++.so.6" { path = $NF } END { print path }')
export OMP_NUM_THREADS=1
for abi in openmpi mpich; do
  mkdir "$scratch/$abi"
  cd "$scratch/$abi"
  cat >program.c <<'END'
#include <mpi.h>
#include <stdio.h>
int main(void) {
  MPI_Init(NULL, NULL);
  int rank, value = 7;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) printf("result %d\n", value);
  return MPI_Finalize();
}
END
  "mpicc.$abi" program.c -o program
  run_ranks() { expect_status 0 "mpiexec.$abi" --bind-to none -n 2 "$pintick" "$@"; }

  unset LD_LIBRARY_PATH
  run_ranks check --format json
  expect_json out '[.processes[].world] == [2, 2]'

  export LD_LIBRARY_PATH=${system_runtime%/*}
  expect_status 0 "$pintick" --version
  expect_status 0 "$pintick" plan --output plan.json
  expect_status 0 "$pintick" report plan.json
  run_ranks check --format json
  expect_json out '[.processes[].world] == [2, 2]'
  run_ranks bench dgemm --size 64 -i 3 --format json
  expect_json out '[.measurements[0].ranks[].rank] == [0, 1]'
  run_ranks bench allreduce -m 8:8 -i 10 --format json
  expect_json out '.series[0].points[0].value > 0'
  run_ranks doctor --seconds 1 --format json
  expect_json out '(.processes | length) == 2 and any(.series[]; .name == "dgemm")'
  run_ranks run --profile --output profile.json -- ./program
  expect_text profile.json MPI_Allreduce
  expect_status 0 "$pintick" tune --ranks 1,2 --threads 1 --seconds 5 --format json -- ./program
  expect_json out '.tuning.trials | length >= 2'
done
