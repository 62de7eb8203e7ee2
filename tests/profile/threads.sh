#!/usr/bin/env bash
# threads.sh COMPILER: serial time and imbalance under that compiler's OpenMP.
source "$(dirname "$0")/profile.sh"
need "$1"
need_cpus 2
need_sampling
# libomp reports a region by its return address, which after a tail call is in the caller.
"$1" -O1 -fno-optimize-sibling-calls -fopenmp "$here/teams.c" -o teams || skip "needs OpenMP for $1"
export OMP_PROC_BIND=true OMP_NUM_THREADS=2

# libomp's start is serial and takes over 10 ms, which is 2% of ten steps.
for healthy in even dynamic tasks; do
  profile -- ./teams "$healthy" 24
  expect_json report.json '.findings == []'
  expect_shares program=100
done

# A worker may end before the report, and between two looks at it. Its last work is not sleep.
for _ in 1 2 3; do
  profile -- ./teams brief_tasks
  expect_profile '.split | .openmp_idle_seconds < 0.2 * add'
done

profile -- ./teams brief_threads
expect_finding profile-incomplete 'has no samples'

profile -- ./teams uneven
expect_alarms report.json thread-imbalance
expect_finding thread-imbalance "'bands'"
expect_shares program=55 openmp_idle=45
expect_profile '.efficiency | (.openmp - 0.55 | fabs) < 0.05 and .parallel == .openmp and .load_balance == null'

profile -- ./teams task_reduction
expect_finding thread-imbalance "'reduce_in_tasks'"

OMP_WAIT_POLICY=passive profile -- ./teams turns
expect_alarms report.json thread-imbalance
expect_finding thread-imbalance "'take_turns'"
expect_shares program=60 openmp_idle=40

profile -- ./teams serial
expect_alarms report.json serial-time
expect_finding serial-time 'For (6[5-9]|7[0-5])(.[0-9])?% of the run.* at most 1[.][345]'
expect_shares program=65 openmp_idle=35
profile -- ./teams asleep
expect_json report.json '.findings | map(.id) == ["cause-not-found"]'
expect_profile '.sleeps[0].callee == "usleep"'

OMP_WAIT_POLICY=passive profile -- ./teams uneven_with_task
expect_alarms report.json thread-imbalance
expect_shares program=55 openmp_idle=45
