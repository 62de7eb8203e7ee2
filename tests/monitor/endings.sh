#!/usr/bin/env bash
# endings.sh [CASE...]: a run that ends badly leaves a report that says how, and no gate passes it.
source "$(dirname "$0")/monitor.sh"
compile gcc serial_job.c serial_job
compile mpicc mpi_job.c mpi_job
serial_job=$PWD/serial_job
mpi_job=$PWD/mpi_job

expect_first_line() {
  head -n 1 "$1" | grep -Eq -- "$2" || fail "no '$2' in the first line of: $(cat "$1")"
}

test_serial() {
  local mode status ending
  unset PINTICK_OUTPUT
  while read -r mode status ending; do
    expect_status "$status" "$serial_job" "$mode"
    expect_status "$status" "$PINTICK" run --profile -- "$serial_job" "$mode"
    expect_first_line err "ended with $ending"
    expect_text err '^compute '
  done <<'CASES'
crash 139 signal 11
kill 137 signal 9 \(Killed\)$
exit 3 exit status 3
CASES
  expect_status 0 "$PINTICK" run --profile -- "$serial_job"
  expect_first_line err '^pintick profile'
  ! grep -E 'ended with|incomplete-run' err || fail "a healthy run is reported as unfinished"
}

# check_mpi_endings PROGRAM
check_mpi_endings() {
  local mode ending status
  unset PINTICK_OUTPUT
  for mode in 'abort:MPI_Abort and code 7' 'crash:signal 11' 'kill:signal 9' 'exit:exit status 3'; do
    ending=${mode#*:} mode=${mode%%:*} status=0
    # One rank, since MPICH's status also depends on how its launcher ended the others.
    launch 1 "$1" "$mode" &>alone || status=$?
    ((status != 0)) || fail "$mode gave status 0 without pintick"
    expect_status "$status" launch 1 "$PINTICK" run --profile -- "$1" "$mode"
    grep '^pintick' err >lines || fail "$mode on 1 rank left no message: $(cat out err)"
    expect_first_line lines "ended with $ending"

    ! launch 2 "$PINTICK" run --profile -- "$1" "$mode" >out 2>err || fail "$mode gave status 0"
    grep '^pintick' err >lines || fail "$mode on 2 ranks left no message: $(cat out err)"
    expect_first_line lines "ended with $ending"
    wait_until has_no_process
  done
  expect_status 0 launch 2 "$PINTICK" run --profile -- "$1"
  expect_text err '^pintick profile'
  ! grep -E 'ended with|incomplete-run' err || fail "a healthy run is reported as unfinished"
}

test_usual_mpi() { check_mpi_endings "$mpi_job"; }

test_mpich() {
  source "$PINTICK_SOURCE/tests/support/mpich.sh"
  use_mpich
  compile mpicc.mpich mpi_job.c mpi_job
  check_mpi_endings ./mpi_job
  # Without a launcher, MPI_Abort goes on to exit, and so waits for the monitor twice.
  expect_status 0 timeout 60 "$PINTICK" run --profile -o script.json -- sh -c './mpi_job abort; cp script.json seen.json'
  expect_json seen.json '.launch.exit_status == 7'
}

# The program ends before the monitor could read its variables or arguments.
test_instant_exit() {
  unset PINTICK_OUTPUT
  for _ in {1..8}; do
    expect_status 0 "$PINTICK" run --profile -o instant.json -- true 'two words'
    expect_text instant.json "\"command\": \"true 'two words'\""
  done
}

# As on a host to which a launcher has passed the variables of `pintick run --profile -- mpirun`.
test_rank_without_monitor() {
  local agent
  agent=$(dirname "$PINTICK")/../lib/pintick/libpintick_profile.so
  expect_status 0 launch 2 env LD_PRELOAD="$agent" PINTICK_PROFILING=1:elsewhere "$mpi_job"
  expect_profile '(.ranks | length) == 2 and any(.stacks[]; .frames[:2] == ["main", "compute"])'
  wait_until has_no_process
}

test_out_of_memory() {
  need_root
  local group limit_file=memory.limit_in_bytes swap_file=memory.swappiness
  group=/sys/fs/cgroup/memory$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)/pintick-$$
  [[ -d /sys/fs/cgroup/memory ]] || group=/sys/fs/cgroup/pintick-$$ limit_file=memory.max swap_file=memory.swap.max
  mkdir "$group" 2>/dev/null || skip "cannot make a control group"
  at_exit "rmdir $group"
  [[ -e $group/$limit_file ]] || skip "no memory controller"
  echo $((128 << 20)) >"$group/$limit_file"
  [[ ! -e $group/$swap_file ]] || echo 0 >"$group/$swap_file"
  # shellcheck disable=SC2016 # The inner shell expands these.
  local limited=(sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$group")
  unset PINTICK_OUTPUT
  expect_status 137 "${limited[@]}" "$serial_job" allocate 512
  expect_status 137 "${limited[@]}" "$PINTICK" run --profile -- "$serial_job" allocate 512
  expect_first_line err 'ended with signal 9 .*lack of memory'
  expect_status 0 "${limited[@]}" "$PINTICK" run --profile -- "$serial_job" allocate 16
}

test_gates() {
  local mode severity
  expect_status 0 "$PINTICK" run --profile -o healthy.json -- "$serial_job"
  expect_json healthy.json '.launch.exit_status == 0 and .launch.signal == null and .about.unfinished != "yes"'
  expect_status 0 "$PINTICK" report --fail-on error healthy.json
  expect_status 0 "$PINTICK" compare --fail-on error healthy.json healthy.json
  expect_status 139 "$PINTICK" run --profile -o crash.json -- "$serial_job" crash
  expect_json crash.json '.launch.exit_status == null and .launch.signal == 11 and .about.unfinished == "yes"'
  expect_status 3 "$PINTICK" run --profile -o exit.json -- "$serial_job" exit
  expect_json exit.json '.launch.exit_status == 3 and .launch.signal == null and .about.ending == "exit status 3"'
  for mode in crash exit; do
    for severity in warning error; do
      expect_status 1 "$PINTICK" report --fail-on "$severity" "$mode.json"
      expect_first_line out 'ended with'
      expect_status 1 "$PINTICK" compare --fail-on "$severity" healthy.json "$mode.json"
      expect_status 1 "$PINTICK" compare --fail-on "$severity" "$mode.json" healthy.json
    done
  done
}

test_stale_output() {
  local files
  expect_status 0 "$PINTICK" run --profile -o earlier.json -- "$serial_job" earlier
  cp earlier.json r.json
  expect_status 137 "$PINTICK" run --profile -o r.json -- "$serial_job" kill
  expect_json r.json '.launch.signal == 9'

  cp earlier.json r.json
  ! "$PINTICK" run --profile -o r.json -- ./missing_program 2>err || fail "a missing program gave status 0"
  ! cmp -s earlier.json r.json || fail "r.json of an earlier run stays after a failed launch: $(cat err)"

  cp earlier.json trace.json
  ! "$PINTICK" run --profile --trace trace.json -- ./missing_program 2>err || fail "a missing program gave status 0"
  ! cmp -s earlier.json trace.json || fail "trace.json of an earlier run stays after a failed launch: $(cat err)"
  expect_status 0 "$PINTICK" run --profile --trace trace.json -- "$serial_job" earlier
  expect_json trace.json 'has("traceEvents")'

  # The earlier run had more ranks, and r.rank*.json must not mix the two runs.
  expect_status 7 launch 3 "$PINTICK" run --profile -o r.json -- "$mpi_job" abort
  has_files 3 'r.rank*.json' || fail "expected 3 rank files: $(ls)"
  expect_status 7 launch 2 "$PINTICK" run --profile -o r.json -- "$mpi_job" abort
  has_files 2 'r.rank*.json' || fail "expected 2 rank files: $(ls)"
  expect_status 0 launch 2 "$PINTICK" run --profile -o r.json -- "$mpi_job"
  files=(r.*)
  [[ ${files[*]} == r.json ]] || fail "files of an earlier run stay: ${files[*]}"
}

has_no_running_job() { ! "$PINTICK" status >out 2>err; }

test_periodic_report() {
  local monitor_pid
  echo '{"earlier": true}' >r.json
  start_job "$PINTICK" run --profile -o r.json -- "$serial_job" wait
  wait_until has_files 1 'state/pintick/*/rank0.json'
  monitor_pid=$(pgrep -P "$job_pid" -x pintick-monitor)
  # Stopped first, so that the monitor cannot react to the supervisor's death.
  kill -STOP "$monitor_pid"
  kill -KILL "$job_pid" "$monitor_pid"
  expect_job_status 137
  wait_until has_no_process
  ! grep -s earlier r.json || fail "r.json of an earlier run stays"
  expect_status 1 "$PINTICK" report --fail-on error state/pintick/*/rank0.json
  expect_text out '^compute '
  wait_until has_no_running_job
  expect_text out 'no longer runs'
}

has_started() { [[ $(grep -scx started "$1") == 4 ]]; }

has_no_job_process() { ! grep -qsxzF "TMPDIR=$PWD" /proc/[0-9]*/environ; }

# terminate_job DIRECTORY FILE_COUNT [OPTION...]
terminate_job() {
  mkdir "$1"
  cd "$1"
  exit_actions=()
  trap run_exit_actions EXIT
  # Launchers that start together race to create a shared session directory.
  TMPDIR=$PWD start_job bash "$launcher" 4 "$PINTICK" run --profile -o r.json "${@:3}" -- "$mpi_job" loop
  wait_until has_started job.out
  kill -TERM "$job_pid"
  wait "$job_pid" || true
  # On a busy host the launcher's SIGKILL comes first, and it returns while the monitors still write.
  wait_until has_no_job_process
  { has_files 4 'r.rank[0-3].json' && has_files "$2" '*.json'; } ||
    fail "job $1 left $(echo *.json), not $2 files: $(cat job.err)"
  [[ ! -e r.json ]] || expect_json r.json '[.profile.ranks[].rank] == [0, 1, 2, 3] and .about.unfinished == "yes"'
}

# terminate_jobs BATCH_COUNT FILE_COUNT [OPTION...]: four jobs in each batch.
terminate_jobs() {
  local batch index pid pids failure_count=0
  for ((batch = 0; batch < $1; ++batch)); do
    pids=()
    for index in 0 1 2 3; do
      terminate_job "$batch-$index" "${@:2}" &
      pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid" || ((++failure_count)); done
  done
  ((failure_count == 0)) || fail "$failure_count of $((4 * $1)) terminated jobs left the wrong files"
  wait_until has_no_process
}

test_terminated_jobs() { terminate_jobs 5 5; }
test_report_on_term() { terminate_jobs 2 4 --report-on TERM; }

test_rank_files() {
  need_sampling
  compile mpicc mpi_job.c gemm_job -DWITH_GEMM -l:libblas.so.3
  expect_status 7 launch 2 "$PINTICK" run --profile -o r.json -- ./gemm_job abort
  expect_json r.json '.launch.exit_status == 7 and .about.ending == "MPI_Abort and code 7"'
  # A sample from within exit has no user stack, and must not replace the last position.
  expect_json r.json 'all(.profile.positions[]; .frames != ["(incomplete stack)", "(no symbol)"])'
  expect_status 0 "$PINTICK" report r.rank*.json -o joined.json
  expect_same_sums joined.json 1 r.rank*.json
  expect_same_sums r.json 1 r.rank*.json
  expect_json joined.json '[.profile.gemm[].calls] | add == 200'
}

run_cases "$@"
