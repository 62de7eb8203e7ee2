#!/usr/bin/env bash
# On simulated hosts doctor names each planted fault, and nothing else. A survey has 32 hosts unless it
# gives a count, or 128 with PINTICK_TEST_EXHAUSTIVE set.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/simgrid.sh"
need_simgrid

host_count=32
[[ -z ${PINTICK_TEST_EXHAUSTIVE:-} ]] || host_count=128
# Recursive doubling would be four times the messages to simulate.
survey() { simulate --hosts "$host_count" --jitter 0.02 --cfg smpi/allreduce:redbcast "$@" >report.json; }
doctor=(simulated_doctor 60 $((2 * host_count)))

# expect_named 'ID HOST'...: the warnings, in order.
expect_named() {
  local named
  named=$(jq -r '.findings[] | select(.severity != "note") | [.id] + .hosts | join(" ")' report.json)
  [[ $named == "$(printf '%s\n' "$@")" ]] || fail "wanted '$*', found: $(jq .findings report.json)"
}

# Case B: one host 8% slow.
survey --hosts 128 --slow-host 37:0.92 simulated_doctor 60 256
expect_named 'slow-host node37'
expect_json report.json '.about.exclude == "node37" and (.about.seconds | tonumber) < 60'
expect_json report.json '[.links[] | .from, .to] | unique | length == 128'
expect_json report.json '.series[0] | .description.operation == "local" and all(.points[]; .samples == 7)'

survey --slow-link 0:0.5 "${doctor[@]}"
expect_named 'slow-link node0'

survey --high-latency 20:5 "${doctor[@]}"
expect_named 'slow-link node20'
expect_json report.json '.findings[0].message | test("latency")'

survey --slow-host 15:0.92 --slow-link 24:0.5 "${doctor[@]}"
expect_named 'slow-host node15' 'slow-link node24'
expect_json report.json '.about.exclude == "node15,node24"'

# Case A: the second card of every host.
survey --ranks-per-host 2 "${doctor[@]}" 0.9
expect_named slow-slot
expect_json report.json ".about.exclude == \"\" and (.findings[0].message | test(\"card 1.*$host_count of $host_count\"))"

# Case E.
survey --cliff 262144:0.8 "${doctor[@]}"
expect_named bandwidth-cliff
expect_json report.json '.findings[] | select(.id == "bandwidth-cliff") | .at > 262144 and .at <= 524288'

# Case C: four ranks share an adapter that two can fill. Its twin never fills it.
saturation='[.findings[] | select(.id == "pair-saturation") | .at]'
survey --ranks-per-host 4 --saturating-pairs 2 "${doctor[@]}"
expect_named
expect_json report.json "$saturation == [2]"
survey --hosts 4 --ranks-per-host 8 --saturating-pairs 16 "${doctor[@]}"
expect_named
expect_json report.json "$saturation == []"

# Time for all pairs, an odd count, and as many samples as by default.
DEFAULT_SAMPLES=1 survey --hosts 9 --slow-link 8:0.5 simulated_doctor 60 1000
expect_named 'slow-link node8'
expect_json report.json '.links | length == 36'

# With less scatter a smaller loss shows.
survey --hosts 128 --jitter 0.01 --slow-host 37:0.96 simulated_doctor 60 256
expect_named 'slow-host node37'
