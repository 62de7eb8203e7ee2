#!/usr/bin/env bash
# transparency.sh [CASE...]: a profiled program behaves as it does alone, and every kind gets a profile.
source "$(dirname "$0")/monitor.sh"
compile gcc serial_job.c serial_job
serial_job=$PWD/serial_job
profiler=("$PINTICK" run --profile --)

# start_waiting_job COMMAND...: sets program_pid to the pid that the program prints.
start_waiting_job() {
  rm -f release job.out
  start_job "$@"
  wait_until test -s job.out
  program_pid=$(head -n 1 job.out)
}

release_job() {
  touch release
  expect_job_status "$1"
}

describe_process() {
  grep -E '^(Threads|SigCgt|SigIgn|SigBlk|TracerPid|NSpgid|NSsid|Umask):' "/proc/$1/status"
  grep -Eo 'lib(std)?c\+\+|libgcc_s' "/proc/$1/maps" || true
  find "/proc/$1/fd" -mindepth 1 -printf '%f %l\n' | sort
  pgrep -P "$1" || true
}

test_process_state() {
  start_waiting_job "$serial_job" wait
  describe_process "$program_pid" >alone
  release_job 3
  start_waiting_job "${profiler[@]}" "$serial_job" wait
  describe_process "$program_pid" >profiled
  release_job 3
  diff alone profiled || fail "the profiled process differs"
  expect_text profiled '^Threads:\s1$'
  expect_text profiled '^SigCgt:\s0+$'
  has_no_process || fail "processes outlive the job: $(list_case_processes)"
  expect_status 0 "${profiler[@]}" "$serial_job" no_child
}

has_lines() { (($(grep -cx "$2" job.out) >= $1)); }

test_signals() {
  local target name marker_count=0 expected_count=0
  start_waiting_job setsid "${profiler[@]}" "$serial_job" signals
  for target in "$job_pid" "-$job_pid"; do
    # Real-time signals are queued, so a duplicate of RTMIN cannot merge with the original.
    for name in RTMIN TERM USR1 HUP; do
      kill -s "$name" -- "$target"
      wait_until has_lines $((++expected_count)) 'counted\|standard'
      # The supervisor passes this on after any duplicate.
      kill -s RTMIN+1 "$job_pid"
      wait_until has_lines $((++marker_count)) marker
      ! has_lines $((expected_count + 1)) 'counted\|standard' || fail "SIG$name to $target arrived twice"
    done
  done
  release_job 0
  expect_json report.json '.launch.exit_status == 0 and .about.unfinished != "yes"'
}

is_stopped() { [[ $(get_state "$1") == T ]]; }
is_continued() { ! is_stopped "$1"; }

test_stop_and_continue() {
  local target
  start_waiting_job setsid "${profiler[@]}" "$serial_job" wait
  for target in "$program_pid" "-$job_pid"; do
    kill -STOP -- "$target"
    wait_until is_stopped "$program_pid"
    kill -CONT -- "$target"
    wait_until is_continued "$program_pid"
  done
  release_job 3
  expect_json report.json '.launch.exit_status == 3'
}

test_standard_input() {
  seq 10000 >input
  seq 10000 | expect_status 0 "${profiler[@]}" cat
  cmp input out || fail "the output differs from the input"
}

test_terminal() {
  need python3
  local program=(sh -c 'test -t 0 -a -t 1 -a -t 2 && echo has a terminal && exec cat')
  expect_status 0 python3 "$sources/terminal.py" "${program[@]}"
  expect_status 0 python3 "$sources/terminal.py" "${profiler[@]}" "${program[@]}"
  expect_json report.json '.launch.signal == 2'
}

test_killed_helpers() {
  local name helper_pid
  for name in pintick-monitor pintick-witness; do
    start_waiting_job "${profiler[@]}" "$serial_job" wait
    helper_pid=$(pgrep -P "$job_pid" -x "$name")
    kill -KILL "$helper_pid"
    wait_until has_exited "$helper_pid"
    release_job 3
    [[ $name != pintick-monitor ]] || expect_text job.err 'no final report, since the monitor'
    has_no_process || fail "processes outlive the job: $(list_case_processes)"
  done
}

test_killed_supervisor() {
  start_waiting_job "${profiler[@]}" "$serial_job" wait
  kill -KILL "$job_pid"
  expect_job_status 137
  wait_until has_no_process
  expect_json report.json '.about.unfinished == "yes"'
}

# expect_profiled COMMAND...: it succeeds alone and profiled, and leaves the report of a whole run.
expect_profiled() {
  expect_status 0 "$@"
  profile -- "$@"
  expect_json report.json '.launch.exit_status == 0 and .about.unfinished != "yes" and .profile.run.seconds.max > 0'
}

expect_compute_time() { expect_profile "any(.functions[]; .name == \"compute\" and .total_seconds > $1)"; }

test_small_stack_exit() { expect_profiled "$serial_job" small_stack; }

test_sanitizers() {
  local sanitizer
  for sanitizer in thread memory; do
    compile clang-22 serial_job.c "$sanitizer" -std=c23 "-fsanitize=$sanitizer"
    expect_profiled "./$sanitizer" fork_then_thread
  done
}

test_address_space_limit() {
  ulimit -s 1048576 -v 2000000 || skip "cannot raise the stack limit"
  expect_profiled "$serial_job" reserve
}

test_large_tls() {
  compile gcc serial_job.c large_tls -DLARGE_TLS
  ./large_tls >alone
  profile -- ./large_tls
  # A second copy of the array would add 64 MiB.
  (($(<out) < $(<alone) + 16 * 1024)) || fail "the peak is $(<out) KiB, and $(<alone) KiB alone"
}

test_static_program() {
  need_sampling
  compile gcc serial_job.c static_job -static
  expect_profiled ./static_job
  expect_compute_time 0.05
}

test_mpi_not_initialised() {
  need_sampling
  compile mpicc mpi_job.c mpi_job
  expect_profiled ./mpi_job no_init
  expect_compute_time 0.02
}

test_mpi_session() {
  need_sampling
  source "$PINTICK_SOURCE/tests/support/mpich.sh"
  use_mpich
  compile mpicc.mpich mpi_job.c mpi_job
  profile_ranks 2 -- ./mpi_job session
  expect_json report.json '.about.unfinished != "yes" and [.profile.ranks[].rank] == [0, 1]'
  expect_compute_time 0.06
}

test_python_pool() {
  local method
  need /usr/bin/python3
  need_sampling
  for method in fork spawn; do
    profile -- /usr/bin/python3 "$sources/pool.py" "$method"
    expect_profile '(.ranks | length == 1) and .ranks[0].cpu_seconds > 0.55'
    expect_profile '[.libraries[] | select(.name | test("python")).seconds] | add > 0.4'
    wait_until has_no_process
  done
}

test_stated_call_cost() {
  compile mpicc mpi_job.c mpi_job
  profile_ranks 2 -- ./mpi_job
  expect_profile '.overhead_per_call > 0 and .overhead_seconds > 0'
  has_no_process || fail "processes outlive the job: $(list_case_processes)"
}

test_signal_to_parent() {
  # shellcheck disable=SC2016 # The inner shells expand these.
  expect_status 0 bash -c 'trap "touch received" USR1; "$@" & until wait $!; do [[ -e received ]] || exit; done' - \
    "$PINTICK" run --profile -- sh -c 'kill -USR1 $PPID; for i in $(seq 600); do [ -e received ] && exit; sleep 0.1; done; exit 1'
  [[ -e received ]] || fail "the signal did not reach the parent of pintick"
}

# The report has the mask in which the thread worked, and not the one that it restored afterwards.
test_pin_that_ends() {
  need /usr/bin/python3
  need_cpus 2
  profile -- /usr/bin/python3 -c '
import os, time
cpus = os.sched_getaffinity(0)
os.sched_setaffinity(0, {min(cpus)})
while time.process_time() < 0.5: pass
os.sched_setaffinity(0, cpus)'
  expect_json report.json '.placement[0].cpus | length == 1'
}

run_cases "$@"
