#!/usr/bin/env bash
# A failed test runs again only if it was disturbed, and at most five times in all.
# shellcheck disable=SC2016 # The inner shells expand these.
source "$(dirname "$0")/../support/common.sh"
need unshare python3
# In a namespace of its own the test sees no other process, however busy the machine is.
isolated=(unshare --map-root-user --pid --fork --mount-proc)
"${isolated[@]}" true || skip "cannot make a process namespace"

export PINTICK_TEST_PROC_STAT=$PWD/stat quiet=$PINTICK_SOURCE/tests/support/quiet.sh
# expect_runs COUNT BEFORE TEST: the failing TEST runs that often, beside what BEFORE has started.
expect_runs() {
  echo 'cpu0 0 0 0 0 0 0 0 100 0' >stat
  : >runs
  expect_status 3 "${isolated[@]}" bash -c "$2 bash \"\$quiet\" bash -c 'echo >>runs; $3; exit 3'; exit"
  [[ $(wc -l <runs) == "$1" ]] || fail "not $1 runs of '$3': $(cat err)"
}

expect_runs 1 '' 'sleep 0.3'
expect_runs 1 '' 'timeout 0.3 yes >/dev/null'
expect_runs 1 '' '(timeout 0.3 yes >/dev/null &); sleep 0.6'
expect_runs 5 'yes >/dev/null &' 'sleep 0.3'
# A busy past neither counts against the test when its process ends, nor hides another's work.
busy_then_ends='(timeout 1 yes >/dev/null; sleep 0.4; :)'
expect_runs 1 "($busy_then_ends; sleep 9; :) & sleep 1.2;" 'sleep 0.5'
expect_runs 5 "$busy_then_ends & yes >/dev/null & sleep 1.2;" 'sleep 0.5'
# A daemon's burst, which is under a tenth of the run.
cat >daemon.py <<'PYTHON'
import os, time
while time.process_time() < 0.6: pass
open("ready", "w").close()
while os.path.getsize("runs") == 0: time.sleep(0.1)
time.sleep(0.2)
while time.process_time() < 0.8: pass
time.sleep(9)
PYTHON
expect_runs 2 'python3 daemon.py & until [[ -e ready ]]; do sleep 0.1; done;' '(($(wc -l <runs) > 1)) || sleep 2.5'
expect_runs 2 '' 'sleep 0.3; echo cpu0 0 0 0 0 0 0 0 120 0 >stat; sleep 0.8'
