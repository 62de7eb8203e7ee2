# shellcheck shell=bash
# Sourced by every end-to-end test. ctest sets PINTICK, PINTICK_SOURCE, PINTICK_BUILD and MPIEXEC.
set -euo pipefail

scratch=$(mktemp -d)
exit_actions=("rm -rf '$scratch'")
run_exit_actions() { for action in "${exit_actions[@]}"; do eval "$action" || true; done; }
trap run_exit_actions EXIT
cd "$scratch"

# at_exit COMMAND: runs when the test ends, latest first.
at_exit() { exit_actions=("$1" "${exit_actions[@]}"); }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# A user may lack a test bed; CI may not.
skip() {
  [[ -z ${PINTICK_REQUIRE_TESTBEDS:-} ]] || fail "missing test bed: $*"
  echo "skipped: $*"
  exit 77
}

need() { for program in "$@"; do command -v "$program" >/dev/null || skip "needs $program"; done; }
need_cpus() { (($(nproc) >= $1)) || skip "needs $1 CPUs"; }
need_root() { ((EUID == 0)) || skip "needs root"; }
need_corpus() { [[ -d ${PINTICK_CORPUS:-} ]] || skip "PINTICK_CORPUS is not set"; }

# The cores that this process may use, however many hardware threads each has.
count_cores() {
  "$PINTICK" plan --format json |
    jq '[.placement[].cpus[]] as $ours | [.layouts[0].cpus[] | select(.id | IN($ours[])) | .core] | unique | length'
}

# launch RANKS COMMAND...: unbound ranks, however few cores there are.
launch() { bash "$PINTICK_SOURCE/tests/support/launch.sh" "$@"; }

# expect_status STATUS COMMAND...: leaves the output in the files out and err.
expect_status() {
  local wanted=$1 status=0
  shift
  "$@" >out 2>err || status=$?
  ((status == wanted)) || fail "'$*' gave status $status, not $wanted: $(cat out err)"
}

# expect_text FILE REGEX
expect_text() { grep -Eq -- "$2" "$1" || fail "no '$2' in: $(cat "$1")"; }

# expect_refusal REGEX COMMAND...: exit 2 with a matching message.
expect_refusal() {
  expect_status 2 "${@:2}"
  expect_text err "$1"
}

# expect_json FILE FILTER: the jq filter gives true.
expect_json() { [[ $(jq "$2" "$1") == true ]] || fail "not true: $2, in: $(head -c 6000 "$1")"; }

# expect_alarms FILE [ID...]: the warnings and errors have exactly these ids, in alphabetical order.
expect_alarms() {
  local alarms='[.findings[] | select(.severity != "note")]'
  [[ $(jq -r "$alarms | map(.id) | unique | join(\" \")" "$1") == "${*:2}" ]] ||
    fail "wanted the alarms '${*:2}' in $1, found: $(jq "$alarms" "$1")"
}
