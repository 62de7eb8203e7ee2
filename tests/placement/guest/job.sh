#!/usr/bin/env bash
# job.sh TASK_PLUGIN WHERE: the batch script of a job of two tasks, on cores with two hardware threads.
source "$(dirname "$0")/../../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
where=$2
cpus=$SLURM_CPUS_PER_TASK
job=$(awk '/Cpus_allowed_list/ { print $2 }' /proc/self/status)
expect_equal "$(cpus_in "$job" | wc -l)" $((2 * cpus))

# placed SRUN_ARGUMENT...
placed() {
  srun "$@" >masks
  expect_apart 2 "$job" masks
}
# The MPI plug-in changes only the environment, so one job tries them all.
mpi_plugins=(none)
[[ $1 == *cgroup* || $cpus == 8 ]] || mpi_plugins+=(pmix cray_shasta)
for mpi in "${mpi_plugins[@]}"; do placed "--mpi=$mpi" "$PINTICK" run --threads 2 -- "$where"; done
placed -c "$cpus" "$PINTICK" run -- "$where"
expect_equal "$(wc -l <taken)" $((2 * cpus))
placed unshare --pid --fork --mount-proc "$PINTICK" run --threads 2 -- "$where"

check=(--mpi=pmix "$PINTICK" check --format json)
# Every hardware thread of the job works. The rest of the node is not the job's to call idle.
OMP_NUM_THREADS=$cpus srun -c "$cpus" "${check[@]}" >healthy.json
expect_alarms healthy.json

# Faults are planted in the job on half the node, where advice must also keep off the other half.
((cpus < 8)) || exit 0

# fault FINDING THREADS SRUN_OPTION...: the advice replaces the options, and must clear all.
fault() {
  OMP_NUM_THREADS=$2 srun "${@:3}" "${check[@]}" >fault.json
  expect_json fault.json "any(.findings[]; .id == \"$1\" and .severity == \"warning\")"
  local advice
  read -ra advice < <(advised fault.json "$1")
  env "${advice[@]}" "${check[@]}" >cured.json
  expect_alarms cured.json
}
fault threads-stacked $((cpus / 2)) -c1 --cpu-bind=threads
OMP_PROC_BIND=true fault ranks-overlap 1 --cpu-bind=none

if [[ $1 != *cgroup* ]]; then
  fault oversubscribed $((2 * cpus)) --cpu-bind=none
  OMP_PLACES=threads OMP_PROC_BIND=close fault smt-shared $((cpus / 2)) -c "$cpus"
  foreign=$(cpus_in "$job" | comm -13 - <(cpus_in 0-15) | sed -n 1p)
  OMP_NUM_THREADS=1 srun -n1 taskset -c "$foreign" "${check[@]:1}" >left.json
  expect_alarms left.json left-mask
fi
