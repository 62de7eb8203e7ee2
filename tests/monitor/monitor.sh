# shellcheck shell=bash
# Shared by the tests of the supervisor and the monitor.
source "$(dirname "${BASH_SOURCE[0]}")/../profile/profile.sh"
need pgrep
export sources=$PINTICK_SOURCE/tests/monitor
export launcher=$PINTICK_SOURCE/tests/support/launch.sh
export XDG_STATE_HOME=$PWD/state
ulimit -c 0

# compile COMPILER SOURCE OUTPUT [FLAG...]: optimised, and without frame pointers.
compile() {
  need "$1"
  expect_status 0 "$1" -O2 -g -fomit-frame-pointer -D_GNU_SOURCE -pthread "$sources/$2" -o "$3" "${@:4}"
}

# Makes $PINTICK run without privileges, and own_pintick the one with them.
use_ordinary_user() {
  ((EUID == 0)) || return 0
  need setpriv
  # The build directory may be unreadable to other users.
  mkdir -p installed/bin installed/lib
  cp "$PINTICK" installed/bin/pintick
  cp -a "$PINTICK_BUILD/lib/pintick" installed/lib/
  cat >as_user <<SCRIPT
#!/bin/sh
chmod -R a+rwX . 2>/dev/null
HOME=\$PWD exec setpriv --reuid=65534 --regid=65534 --clear-groups "$PWD/installed/bin/pintick" "\$@"
SCRIPT
  chmod -R a+rX installed
  chmod a+rx . as_user
  export own_pintick=$PINTICK
  PINTICK=$PWD/as_user
}

# wait_until COMMAND...: polls until the command succeeds.
wait_until() {
  local timeout_seconds=${PINTICK_TEST_TIMEOUT:-60} start=$SECONDS
  until "$@"; do
    ((SECONDS - start < timeout_seconds)) || fail "'$*' did not succeed within $timeout_seconds s"
    sleep 0.05
  done
}

# has_files COUNT PATTERN
has_files() { (($(compgen -G "$2" | wc -l) == $1)); }

get_state() { sed 's/.*) \(.\).*/\1/' "/proc/$1/stat" 2>/dev/null || true; }
has_exited() { [[ $(get_state "$1") =~ ^Z?$ ]]; }

# start_job COMMAND...: in the background, with its output in job.out and job.err. Sets job_pid.
start_job() {
  "$@" >job.out 2>job.err &
  job_pid=$!
  at_exit "stop_job $job_pid"
}

stop_job() { if pgrep -P "$BASHPID" | grep -qx "$1"; then kill "$1"; fi; }

# expect_job_status STATUS: waits for the job of start_job.
expect_job_status() {
  local status=0
  wait_until has_exited "$job_pid"
  wait "$job_pid" || status=$?
  ((status == $1)) || fail "the job gave status $status, not $1: $(cat job.out job.err)"
}

# Prints the processes that have inherited this case's environment from a command that it started.
list_case_processes() {
  env -u XDG_STATE_HOME grep -lsxzF "XDG_STATE_HOME=$XDG_STATE_HOME" /proc/[0-9]*/environ || true
}
has_no_process() { [[ -z $(list_case_processes) ]]; }

# run_cases [NAME...]: runs each function test_NAME, by default all, in a directory of its own.
# A failed case does not hide the later ones.
# shellcheck disable=SC2030 # Each case has its own exit actions and environment.
run_cases() {
  local names=("$@") failed=() name status start has_skipped=''
  (($# > 0)) || mapfile -t names < <(compgen -A function test_ | cut -c6-)
  for name in "${names[@]}"; do
    start=$SECONDS
    set +e
    (
      set -e
      exit_actions=()
      trap run_exit_actions EXIT
      mkdir "$scratch/case-$name"
      cd "$scratch/case-$name"
      export XDG_STATE_HOME=$PWD/state PINTICK_OUTPUT=$PWD/report.json
      "test_$name"
    )
    status=$?
    set -e
    echo "$name: status $status after $((SECONDS - start)) s"
    case $status in
      0) ;;
      77) has_skipped=yes ;;
      *) failed+=("$name") ;;
    esac
  done
  ((${#failed[@]} == 0)) || fail "the cases ${failed[*]}"
  [[ -z $has_skipped ]] || exit 77
}

# expect_same_sums JOINED_FILE FACTOR RANK_FILE...: the joined sums are FACTOR times the files' sums.
expect_same_sums() {
  jq -s -L "$sources" --argjson factor "$2" 'include "sums";
    (.[1:] | sum_profiles) as $expected | {
      empty_lists: ($expected | map_values(select(length == 0)) | keys),
      differences: list_differences($expected; .[:1] | sum_profiles; $factor)}' "$1" "${@:3}" >sums.json
  expect_json sums.json '.empty_lists == [] and .differences == []'
}
