# shellcheck shell=bash
# Shared by the tests of `pintick run --profile`.
source "$(dirname "${BASH_SOURCE[0]}")/../regions/regions.sh"
export here=$PINTICK_SOURCE/tests/profile
export built=$PINTICK_BUILD/tests/profile
export OPENBLAS_NUM_THREADS=1
export MPIEXEC_TIMEOUT=60
export XDG_STATE_HOME=$PWD/state

# profile [OPTION...] -- COMMAND...: leaves report.json.
profile() {
  rm -f report.json
  expect_status 0 "$PINTICK" run --profile "$@"
}
# profile_ranks RANKS [OPTION...] -- COMMAND...
profile_ranks() {
  rm -f report.json
  expect_status 0 launch "$1" "$PINTICK" run --profile --bind rank "${@:2}"
}

expect_profile() {
  [[ $(jq ".profile | $1" report.json) == true ]] ||
    fail "not true: $1, in: $("$PINTICK" report report.json)"
}

# expect_shares PART=PERCENT...: each within 5 points, and so is every part that is not named, of 0.
# Start-up, shutdown, and the wait for CPUs that other programs and the hypervisor cause are real, but
# were not planted. The programs spin by the wall clock, so that wait is missing from a planted part.
expect_shares() {
  local expected='' part
  for part in "$@"; do expected+="${part%=*}_seconds: ${part#*=},"; done
  expect_profile "{${expected%,}} as \$expected | ([.ranks[].metrics | .run_queue_seconds, .stolen_seconds] | add) as \$queued |
    .split | del(.startup_seconds, .shutdown_seconds) | add as \$all | ([.off_cpu_seconds, \$queued] | min) as \$lost |
    .off_cpu_seconds -= \$lost |
    (\$expected | keys) - keys == [] and
    (to_entries | all(100 * .value / \$all - (\$expected[.key] // 0) | . < 5 and . > -5 - 100 * \$lost / \$all))"
}

need_sampling() {
  profile -- true
  [[ $(jq '.findings | any(.id == "profile-incomplete")' report.json) == false ]] ||
    skip "the kernel refuses perf_event_open"
}

# use_messages [mpich]: builds ./messages for the usual MPI, or for MPICH.
use_messages() {
  need "mpicc${1:+.$1}"
  expect_status 0 "mpicc${1:+.$1}" -O1 -pthread "$here/messages.c" -o messages
  [[ -n ${1:-} ]] || return 0
  source "$PINTICK_SOURCE/tests/support/mpich.sh"
  use_mpich
}
