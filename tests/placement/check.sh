#!/usr/bin/env bash
# check.sh WHERE SINGLETON: pintick check on its own, on running programs, and on hosts that differ.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
where=$1
need jq
need_two_cpus
check() { "$PINTICK" check --format json "$@" >check.json; }

expect_status 0 "$PINTICK" check --fail-on warning
expect_text out '^0 .* 2 .*0-1'
expect_status 1 taskset -c 1 "$PINTICK" check --threads 2 --fail-on warning
expect_text out '2 threads of rank 0 share 1 core \(CPU 1\), 1 core idle'
check --policy list:1,0
expect_json check.json '[.placement[] | select(.idle | not).cpus[]] == [1, 0]'
KMP_AFFINITY=compact OMP_PROC_BIND=true check 2>/dev/null
expect_alarms check.json conflicting-settings
OMP_PLACES='{0},{1},{1000}' check 2>/dev/null
expect_json check.json '.findings[0].message | contains("CPU 1000")'

OMP_NUM_THREADS=2 audit_running 1 taskset -c 0 "$where" 20
expect_alarms check.json threads-stacked
OMP_NUM_THREADS=2 audit_running 1 taskset -c 0 "$where" 20 asleep
expect_alarms check.json threads-stacked
OMP_NUM_THREADS=2 audit_running 1 "$where" 20
expect_alarms check.json
expect_json check.json '.placement | length == 2'
OMP_NUM_THREADS=1 OMP_PROC_BIND=true audit_running 2 "$MPIEXEC" --bind-to none -n 2 "$where" 20
expect_alarms check.json ranks-overlap

# An audit that saw only some ranks gives no all-clear.
export OMP_NUM_THREADS=1
launch 2 "$PINTICK" check --no-mpi >alone.txt
expect_text alone.txt 'overlap between ranks was not checked'
launch 2 "$PINTICK" check >joined.txt
expect_text joined.txt 'No placement fault'
audit_running 1 env MPI_LOCALRANKID=0 MPI_LOCALNRANKS=2 "$where" 20
expect_json check.json '.about.title | contains("not checked")'

# A launcher without ranks is refused, also inside a wrapper, but not a program that has one as its child.
cp "$(command -v sleep)" orted
# shellcheck disable=SC2016 # The inner shell expands these.
daemon='./orted 20 & trap "kill $!; exit" TERM; until read -r name </proc/$!/comm && [ $name = orted ]; do :; done; echo'
audit_running 1 sh -c "$daemon; while :; do :; done"
expect_json check.json '.placement | length == 1'
audit_running 1 sh -c "$daemon; wait" 2>err
expect_text err 'is a launcher \(orted\)'
audit_running 1 "$2"
expect_json check.json '.processes | length == 1'
expect_json check.json ".processes[0].pid == $(<started)"
unset OMP_NUM_THREADS
expect_refusal 'no process 99999999' "$PINTICK" check --pid 99999999
expect_refusal "'abc' is not a process id" "$PINTICK" check --pid abc

# Two hosts, of which the second takes its CPUs for siblings.
source "$PINTICK_SOURCE/tests/support/hosts.sh"
start_hosts 2
# shellcheck disable=SC2016 # Each rank expands these.
launch_on_hosts 2 sh -c '[ "$(hostname)" = node0 ] && cores="core:2 pu:1" || cores="core:1 pu:2"
  HWLOC_THISSYSTEM=1 HWLOC_SYNTHETIC=$cores exec "$0" check --policy compact --format json' "$PINTICK" >check.json
expect_alarms check.json
expect_json check.json '[.layouts[].hosts] == [["node0"], ["node1"]]'
expect_json check.json '[.placement[] | select(.idle | not).cpus[]] == [0, 1, 0, 1]'
