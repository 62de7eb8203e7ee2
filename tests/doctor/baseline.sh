#!/usr/bin/env bash
# A survey against an earlier one: two hosts whose only link slows, and one node without MPI.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/hosts.sh"
slower='[.findings[] | select(.id == "slower" and .severity == "warning") | .message | split(" ")[0]]'

alone=("$PINTICK" doctor --no-mpi --seconds 1 --threads 1)
echo '{"format": "pintick/1"}' >empty.json
expect_refusal 'baseline has no hosts' "${alone[@]}" --baseline empty.json
expect_refusal 'cannot read missing.json' "${alone[@]}" --baseline missing.json
"${alone[@]}" --output node.json
jq '(.series[] | select(.name == "dgemm").points[].value) *= 4 |
  (.series[] | select(.name == "triad").points[].value) /= 4 |
  .about["usual state of port gone_0:1"] = "active=1"' node.json >other.json
"${alone[@]}" --baseline other.json --output now.json
expect_json now.json "$slower == [\"dgemm\"] and any(.findings[]; .id == \"keeps-up\" and (.message | test(\"triad\")))"
expect_json now.json 'any(.findings[]; .id == "host-differs" and .severity == "warning" and (.message | test("gone_0:1 is missing")))'

start_hosts 2
survey() { launch_on_hosts 1 "$PINTICK" doctor --seconds 2 --threads 1 "$@"; }
throttle_link 1 1gbit
survey --output before.json
survey --baseline before.json --output same.json
expect_json same.json "$slower | index(\"bandwidth\") == null"
throttle_link 1 400mbit
survey --baseline before.json --output after.json
expect_json after.json "($slower | index(\"bandwidth\") != null) and all(.findings[]; .id != \"slow-link\")"
