#!/usr/bin/env bash
# Four real hosts in network namespaces: a link that is throttled either way is blamed on its host alone.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/hosts.sh"
start_hosts 4

survey() { launch_on_hosts 1 "$PINTICK" doctor --seconds 2 --threads 1 --format json >report.json; }
blamed='[.findings[] | select(.id == "slow-link" or .id == "slow-host") | [.id] + .hosts]'

# expect_blamed HOST REGEX
expect_blamed() {
  survey
  expect_json report.json "$blamed == [[\"slow-link\", \"node$1\"]]"
  expect_json report.json ".about.exclude | contains(\"node$1\")"
  expect_json report.json ".findings[] | select(.id == \"slow-link\") | .message | test(\"$2\")"
  restore_link "$1"
}

survey
expect_json report.json "$blamed == [] and (.links | length) == 6"
expect_json report.json '.about.transport == "TCP between hosts" and all(.findings[]; .id != "host-differs")'

faults=(0:sends 3:receives)
[[ -z ${PINTICK_TEST_EXHAUSTIVE:-} ]] || faults=({0..3}:{sends,receives})
for fault in "${faults[@]}"; do
  host=${fault%:*} way=${fault#*:}
  throttle_link "$host" 400mbit "$way"
  expect_blamed "$host" "partner: [0-9.]+ MB/s when it $way against"
done
throttle_link 2 400mbit
expect_blamed 2 'when it sends and .* when it receives'
