#!/usr/bin/env bash
# pintick run and each form of --emit, with the masks read back by a program of its own.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
where=$1
need_two_cpus
# One line of all ranks' output.
seen() { "$@" | sort | paste -sd '|'; }
run() { "$PINTICK" run --bind all "$@"; }

expect_equal "$(seen run -- "$where")" '0 0 1'
expect_equal "$(OMP_PLACES='{0}' KMP_AFFINITY=compact seen run --policy list:1,0 -- "$where")" '0 1 0'
expect_equal "$(seen run --exclude-os-core -- "$where")" '0 1'
expect_equal "$(seen run -- printf '%s|' '[a,b]' '' --threads 'c d')" '[a,b]||--threads|c d|'
expect_status 42 run -- sh -c 'exit 42'
expect_refusal "cannot run './absent'" run -- ./absent
expect_refusal 'no program' run --threads 1
expect_refusal 'another machine' env -u HWLOC_THISSYSTEM HWLOC_SYNTHETIC='core:2 pu:1' "$PINTICK" run -- true

"$PINTICK" run -- sh -c 'trap "exit 7" TERM; touch started; while :; do sleep 0.05; done' &
program=$!
at_exit "kill $program 2>/dev/null"
until [[ -e started ]]; do sleep 0.05; done
kill "$program"
expect_status 7 wait "$program"

expect_equal "$(seen launch 2 "$PINTICK" run -- "$where")" '0 0|1 1'
expect_equal "$(seen launch 2 "$PINTICK" run --policy list:1,0 -- "$where")" '0 1|1 0'
expect_equal "$(seen "$MPIEXEC" --bind-to core -n 2 "$PINTICK" run -- "$where")" '0 0|1 1'
# The variables that srun's manual promises to the second of two tasks.
step=(env SLURM_STEP_ID=0 SLURM_PROCID=1 SLURM_LOCALID=1 SLURM_NODEID=0 SLURM_STEP_TASKS_PER_NODE=2)
expect_equal "$(seen "${step[@]}" "$PINTICK" run -- "$where")" '1 1'
expect_equal "$(seen "${step[@]}" SLURM_CPU_BIND_LIST=0x2,0x1 taskset -c 0 "$PINTICK" run -- "$where")" '1 0'
expect_equal "$(PINTICK_MASKS=shared seen "${step[@]}" "$PINTICK" run -- "$where")" '1 1'
expect_equal "$(PINTICK_MASKS=Own seen "${step[@]}" "$PINTICK" run -- "$where")" '1 0-1 1'
PINTICK_MASKS=mine expect_refusal 'shared or own' "$PINTICK" run -- true

emit() { "$PINTICK" plan --policy list:1,0 --emit "$@"; }
expect_equal "$(taskset -c "$(emit taskset --threads 1)" "$where")" '0 1'
expect_equal "$(sh -c "$(emit omp) '$where'")" '0 1 0'
offer_libomp
expect_equal "$(LD_LIBRARY_PATH=libomp sh -c "$(emit omp) '$where'")" '0 1 0'
expect_equal "$(LD_LIBRARY_PATH=libomp run --policy list:1,0 -- "$where")" '0 1 0'

need mpiexec.mpich mpirun.openmpi
read -ra binding < <(emit mpich --ranks 2)
expect_equal "$(seen mpiexec.mpich "${binding[@]}" -n 2 "$where")" '0 1|1 0'
expect_equal "$(seen mpiexec.mpich -n 2 "$PINTICK" run -- "$where")" '0 0|1 1'
emit rankfile --ranks 2 --output ranks
expect_equal "$(seen mpirun.openmpi --rankfile ranks -n 2 "$where")" '0 1|1 0'
pretend 'pack:1 core:1 pu:2'
emit rankfile --ranks 2 --output ranks
expect_text ranks --use-hwthread-cpus
expect_equal "$(seen mpirun.openmpi --use-hwthread-cpus --rankfile ranks -n 2 "$where")" '0 1|1 0'
