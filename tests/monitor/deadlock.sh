#!/usr/bin/env bash
# deadlock.sh [CASE...]: rank 2 of four, on two hosts, waits for a message that nobody sends.
source "$(dirname "$0")/monitor.sh"
compile mpicc mpi_job.c mpi_job
job=("$PINTICK" run --profile -o r.json -- "$PWD/mpi_job")

# expect_deadlock JSON_FILE TEXT_FILE
expect_deadlock() {
  expect_json "$1" '.profile.positions | map([.ranks, .call, .frames[-3:]]) == [
    [[0, 1, 3], "MPI_Barrier", ["main", "finish_step", "MPI_Barrier"]],
    [[2], "MPI_Recv", ["main", "receive_halo", "MPI_Recv"]]] and all(.seconds >= 1)'
  tr -s '\n ' ' ' <"$2" >line
  expect_text line 'odd one out: rank 2 in MPI_Recv from .receive_halo. for .* in MPI_Barrier from .finish_step.'
  expect_text "$2" '^ +receive_halo$'
}

shows_stall() {
  "$PINTICK" status --format json >status.json 2>/dev/null &&
    [[ $(jq '[.profile.positions[] | select(.call != "" and .seconds >= 1).ranks[]] | length' status.json) == 4 ]]
}

expect_deadlock_status() {
  wait_until shows_stall
  expect_json status.json '[.processes[].host] | sort == ["node0", "node0", "node1", "node1"]'
  expect_status 0 "$PINTICK" status
  expect_deadlock status.json out
}

expect_deadlock_report() {
  expect_status 1 "$PINTICK" report --fail-on error r.json
  # A launcher's SIGKILL may follow its SIGTERM at once.
  expect_text out '^pintick profile of a run that ended with signal (15|9)'
  expect_deadlock r.json out
}

# start_job has put a subshell above the launcher.
terminate_launcher() {
  [[ -n $job_pid ]] || return 0
  pkill -P "$job_pid"
  wait "$job_pid" || true
  job_pid=''
}

test_namespace_hosts() {
  source "$PINTICK_SOURCE/tests/support/hosts.sh"
  start_hosts 2
  expect_refusal 'no profiled job' "$PINTICK" status
  start_job launch_on_hosts 2 "${job[@]}" deadlock
  at_exit terminate_launcher
  expect_deadlock_status
  terminate_launcher
  wait_until has_no_process
  expect_deadlock_report

  expect_status 0 launch_on_hosts 2 "${job[@]}"
  expect_json r.json '.about.unfinished != "yes" and (.profile.positions // [] | length == 0)'
  expect_refusal 'no profiled job' "$PINTICK" status
}

test_status_by_pid() {
  compile gcc serial_job.c serial_job
  start_job "$PINTICK" run --profile -- ./serial_job wait
  wait_until "$PINTICK" status --pid "$job_pid" --format json >status.json 2>/dev/null
  expect_json <(jq -s . status.json) '.[0].profile.positions | length == 1'
  sleep 60 &
  at_exit "kill $!"
  expect_refusal "under process $!" "$PINTICK" status --pid $!
  touch release
  expect_job_status 3
}

is_queue_empty() { [[ -z $(on_cluster squeue --noheader) ]]; }

test_scancel() {
  source "$PINTICK_SOURCE/tests/support/slurm_hosts.sh"
  start_slurm 2
  export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_mpi_yield_when_idle=1 \
    OMPI_MCA_btl_tcp_if_include=$hosts_subnet.0/24
  local job_id
  job_id=$(on_cluster sbatch --parsable --output job.log --nodes 2 --ntasks-per-node 2 --overcommit \
    --wrap "srun --mpi=pmix --overcommit --cpu-bind=none ${job[*]} deadlock")
  at_exit "cat job.log" # For the log of a failed test.
  expect_deadlock_status
  expect_text out "^Job $job_id"
  on_cluster scancel "$job_id"
  wait_until is_queue_empty
  expect_deadlock_report
}

run_cases "$@"
