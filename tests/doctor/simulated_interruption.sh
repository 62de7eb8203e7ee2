#!/usr/bin/env bash
# Wherever one rank is interrupted, all stop together, and no host is named falsely.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/simgrid.sh"
need_simgrid

interrupt_at() {
  INTERRUPT_AT=$1 simulate --hosts 8 --jitter 0.02 --slow-host 3:0.8 simulated_doctor 60 256 >report.json
  expect_json report.json '(.about.verdict | test("is partial") and (startswith("Healthy") | not)) and
    (.about.exclude == "" or .about.exclude == "node3")'
}

# Later and later, until every step but the last has finished.
unconfirmed=0
for ((at = 1; ; at += 6)); do
  interrupt_at $at
  if grep -q 'unseen: sweeps' report.json; then break; fi
  # A suspect that was not measured again is shown, but not named.
  if grep -q 'unseen: hosts' report.json && grep -q '"dgemm"' report.json; then
    expect_alarms report.json incomplete-run
    expect_json report.json '.series[0].points | length == 8'
    unconfirmed=$((unconfirmed + 1))
  fi
done
((unconfirmed > 0)) || fail "no interruption fell between the passes over the hosts"

# A confirmed one is named.
expect_alarms report.json incomplete-run slow-host
expect_json report.json '.about.exclude == "node3" and (.links | length == 28)'
