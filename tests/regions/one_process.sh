#!/usr/bin/env bash
# Regions in a program without MPI.
source "$(dirname "$0")/regions.sh"
program=$built/one_process

# This test runs beside others, which do disturb it. figures.sh has the quiet case.
expect_region_warning_ids() {
  jq 'del(.findings[] | select(.id == "disturbed"))' report.json >undisturbed.json
  expect_alarms undisturbed.json "$@"
}

expect_status 0 "$program" names
expect_region 'outer/band 1' '.calls == 6 and .flops == 200'
expect_region outer/band '.calls == 6'
expect_region outer/yin '.calls == 3'
expect_region outer/sleep '.seconds.max >= 0.0199'
expect_json report.json '.profile.overhead_per_call > 0 and .hosts[0].peak_bytes > 0'
expect_region_warning_ids

# The extension selects the format, and a report that cannot be written goes to standard error.
PINTICK_OUTPUT=report.csv expect_status 0 "$program" names
expect_text report.csv '^region,outer/sleep,'
PINTICK_OUTPUT='' expect_status 0 "$program" names
expect_text err '^  sleep +1 '
expect_text err 'FLOP/s'
PINTICK_OUTPUT=missing/report.json PINTICK_TRACE=missing/trace expect_status 0 "$program" names
expect_text err 'cannot write .missing/report.json'
expect_text err '^  sleep +1 '

expect_status 0 "$program" invalid-names
expect_region_warning_ids region-limit region-mismatch region-name
expect_region '(unnamed)' '.calls == 4'
expect_region known '.calls == 2'
expect_json report.json '.regions | length == 32768'
expect_finding region-limit '128 levels'
expect_finding region-limit '32768 paths'
iconv -f utf-8 -t utf-8 report.json >/dev/null || fail "the report is not UTF-8"

expect_status 0 "$program" many-calls 1000
few=$(jq '.hosts[0].peak_bytes' report.json)
expect_status 0 "$program" many-calls 100000000
expect_region call '.calls == 100000000'
expect_json report.json ".hosts[0].peak_bytes < $few + 512 * 1024"

expect_status 0 "$program" teams
expect_region solve/first/work/inner '.calls == 6 and .threads == 3 and .thread_seconds >= 0.119'
expect_region solve/second/work '.calls == 3'
expect_region solve '.calls == 3 and .threads == 1'
expect_region bare '.calls == 3'
expect_json report.json '.regions | length == 8'
expect_region_warning_ids

expect_status 0 "$program" short-threads
expect_region call '.calls == 2000 and .threads <= 4'
expect_region_warning_ids region-left-open

# Each plug-in has its own copy of the runtime, and the program exports nothing.
plugins=("$built"/libplugin_{a,b,a}.so)
expect_status 0 "$program" plugins "${plugins[@]}"
expect_region host/a '.calls == 2'
expect_region host/b '.calls == 1'
expect_status 0 "$built/plugin_host" "${plugins[@]}"
expect_region a '.calls == 2'
expect_region b '.calls == 1'

PINTICK_OUTPUT='' expect_status 0 "$program" forks
[[ $(grep -c '^parent' err) == 1 ]] || fail "a forked child reported too: $(cat err)"

PINTICK_TRACE=trace.json PINTICK_TRACE_EVENTS=10 expect_status 0 "$program" many-calls 25
expect_json trace.json '[.traceEvents[] | select(.ph == "X")] | length == 10'
expect_finding trace-truncated '15 calls'

# A signal leaves a report only after opting in, and then has its default action.
rm report.json
expect_status 143 "$program" stopped
[[ ! -e report.json ]] || fail "a handler was installed unasked"
PINTICK_REPORT_ON=usr1,TERM expect_status 143 "$program" stopped
expect_region 'done' '.seconds.max >= 0.0199'
expect_region running '.calls == 1'
expect_region_warning_ids
rm report.json
PINTICK_REPORT_ON=TERM expect_status 7 "$program" stopped with-own-handler
expect_region running '.calls == 1'

# Compiled away, the regions need no runtime.
printf '#include <pintick/region.h>\nint main() { PINTICK_REGION("a"); pintick_begin("b"); pintick_end("b"); }' >off.cpp
expect_status 0 "$1" -DPINTICK_NO_REGIONS -Wall -Wextra -Werror -I "$PINTICK_SOURCE/include" off.cpp
