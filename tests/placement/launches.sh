#!/usr/bin/env bash
# Real faults under Open MPI and MPICH, with libgomp and libomp; the printed advice must clear each.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
need jq mpirun.openmpi mpiexec.mpich mpicxx.openmpi mpicxx.mpich
need_two_cpus
offer_libomp

if [[ $("$MPIEXEC" --version) =~ Open\ ?(MPI|RTE) ]]; then
  ours=mpirun.openmpi other=mpiexec.mpich other_abi=mpich
else
  ours=mpiexec.mpich other=mpirun.openmpi other_abi=openmpi
fi
archives=("$PINTICK_BUILD"/{"lib/pintick/$other_abi/libpintick_mpi.a",libpintick.a})
[[ -f ${archives[0]} ]] || skip "needs a build for $other_abi"
"mpicxx.$other_abi" -std=c++20 -fopenmp -DPINTICK_COMPILED -I "$PINTICK_SOURCE/include" \
  "$PINTICK_SOURCE/tests/placement/audited.cpp" "${archives[@]}" -o audited -lhwloc -ldl

# fault RANKS BINDING FINDING
fault() {
  "$launcher" --bind-to "$2" -n "$1" "${program[@]}" >fault.json
  expect_alarms fault.json "$3"
  expect_json fault.json ".processes[0].runtime == \"$runtime\" or $native_libomp"
  local advice
  read -ra advice < <(jq -r '.findings[0].advice' fault.json | cut -d '`' -f 2)
  "$launcher" "${advice[@]:1}" -n "$1" "${program[@]}" >cured.json
  expect_alarms cured.json
}

for launcher in "$ours" "$other"; do
  program=(./audited)
  native_libomp=false
  if [[ $launcher == "$ours" ]]; then
    program=("$PINTICK" check --format json)
    [[ $(ldd "$PINTICK") == *libgomp* ]] || native_libomp=true
  fi
  for runtime in libgomp libomp; do
    export LD_LIBRARY_PATH=$PWD/$runtime
    OMP_NUM_THREADS=2 fault 1 core threads-stacked
    OMP_NUM_THREADS=1 OMP_PROC_BIND=true fault 2 none ranks-overlap
    fault 2 none oversubscribed
    OMP_NUM_THREADS=1 "$launcher" -n 2 "${program[@]}" >healthy.json
    expect_alarms healthy.json
  done
done

unset LD_LIBRARY_PATH
# shellcheck disable=SC2016 # Each rank expands these.
PINTICK_MPI=openmpi OMP_NUM_THREADS=1 mpiexec.mpich -n 2 sh -c '"$@" >"alone$PMI_RANK.json"' sh \
  "$PINTICK" check --format json
expect_alarms alone1.json wrong-launcher
