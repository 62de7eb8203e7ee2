#!/usr/bin/env bash
# Case E: bandwidth falls by a quarter above 256 KiB, on a simulated link and within one host.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
# shellcheck source=tests/support/simgrid.sh
source "$PINTICK_SOURCE/tests/support/simgrid.sh"
need jq
need_simgrid

between=(--hosts 2)
within=(--hosts 1 --ranks-per-host 2)
cliff=(--cliff 262144:0.75)
simulate "${between[@]}" comm_simulated bandwidth >healthy_link.json
simulate "${within[@]}" comm_simulated bandwidth >healthy_host.json
simulate "${between[@]}" "${cliff[@]}" comm_simulated bandwidth >link.json
simulate "${within[@]}" "${cliff[@]}" comm_simulated bandwidth >host.json

"$PINTICK" report healthy_link.json healthy_host.json --output healthy.json
expect_json healthy.json '[.findings[].id] == ["level", "level"]'

warning='[.findings[] | select(.severity == "warning")] | length == 1 and (.[0] |'
"$PINTICK" report link.json healthy_host.json --output network.json
expect_json network.json "$warning"' .id == "bandwidth-cliff" and .at > 262144 and .at <= 524288 and
  (.message | test("losing up to 2[3-6]%")) and (.cause | test("not the fabric") | not))'

"$PINTICK" report link.json host.json --output both.json
expect_json both.json "$warning"' (.cause | test("cache or memory, not the fabric")) and
  (.advice | test("copy sweep.*rotating buffers")))'
"$PINTICK" report both.json --output both.html
expect_text both.html 'class="mark warning"><title>bandwidth-cliff'
