#!/usr/bin/env bash
# An interrupted doctor delivers what it has, and does not call that healthy.
source "$(dirname "$0")/../support/common.sh"

expect_partial() {
  expect_json "$1" '.about.verdict | test("is partial") and (startswith("Healthy") | not)'
  expect_json "$1" 'any(.findings[]; .id == "incomplete-run" and .severity == "warning" and (.message | test("sweeps")))'
  expect_json "$1" '.placement | length > 0'
}

# Each step would take minutes, so it must be cut short from within.
expect_status 130 timeout --preserve-status -s INT 2 "$PINTICK" doctor --seconds 3000 --format json
expect_partial out

# As a batch system does it. The launcher kills its ranks soon after it has passed the signal on.
timeout --foreground 3 bash "$PINTICK_SOURCE/tests/support/launch.sh" 2 "$PINTICK" doctor --seconds 3000 --output kept.json || true
expect_partial kept.json
