#!/usr/bin/env bash
# Merging at scale, and imbalance beside its balanced control case, on simulated clusters.
source "$(dirname "$0")/regions.sh"
source "$PINTICK_SOURCE/tests/support/simgrid.sh"

simulate --hosts 16 simulated_ranks even
expect_alarms report.json
simulate --hosts 16 simulated_ranks late
expect_alarms report.json imbalance
expect_json report.json '[.findings[].hosts] == [["node1"]]'
PINTICK_OUTPUT=report.txt simulate --hosts 12 simulated_ranks uneven
expect_text report.txt '^only last \(1 of 12 ranks\)'

export HOST_COUNT=32
[[ -z ${PINTICK_TEST_EXHAUSTIVE:-} ]] || HOST_COUNT=128
simulate --hosts "$HOST_COUNT" --ranks-per-host 8 simulated_ranks wide
expect_json report.json "(.regions | length) == 810 and (.hosts | length) == $HOST_COUNT"
# shellcheck disable=SC2016
expect_json report.json 'all(.regions[]; .calls == .ranks and .ranks == (env.HOST_COUNT | tonumber) * 8 / 32 *
  if .path[1] then (.path[1] | tonumber) as $leaf | [range(32) | select(. <= $leaf and $leaf < . + 49)] | length
  else 32 end)'
expect_region g3/40 '.slowest_rank == 201 and .slowest_host == "node25" and
  (.seconds | (.max - 0.9 | fabs) < 1e-4 and (.mean - 0.1 - 0.8 / (8 * (env.HOST_COUNT | tonumber)) | fabs) < 1e-4)'
