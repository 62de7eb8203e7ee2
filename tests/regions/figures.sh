#!/usr/bin/env bash
# Time goes to the right region, whatever the call site, the threads or the way out. The argument is
# one_process with some build of the runtime.
source "$(dirname "$0")/regions.sh"
program=$1

expect_status 0 "$built/call_sites"
for path in fft solve; do expect_region "all/$path" '.calls == 10'; done
for path in first/second generic/ab generic/cd lambda row; do expect_region "all/$path" '.calls == 1'; done
expect_region all/col '.calls == 3'
expect_alarms report.json

expect_status 0 "$program" serialised-threads
expect_region step/critical '.serialised and .seconds.max >= 0.199 and .seconds.max == .thread_seconds'
expect_region step '.exclusive.max < .seconds.max - 0.199'
expect_region pooled '.serialised and .seconds.max >= 0.119'
expect_region together '(.serialised | not) and .seconds.max < .thread_seconds / 2'
expect_finding region-serialised "'step/critical' "
expect_alarms report.json

expect_status 0 "$program" skip-region-ends
expect_region thrown/scope '.calls == 3'
expect_region thrown/after '.calls == 3'
expect_region jumped/scope/pair '.calls == 3'
expect_region last '.calls == 1 and .seconds.max >= 0.0199'
expect_json report.json '.regions | length == 8'
expect_finding region-mismatch "'thrown' was ended while 'pair'.*3 times"
expect_alarms report.json region-mismatch

# The JSON reads back whole, and has a number wherever one is due.
expect_status 0 "$program" names
expect_json report.json '[.regions[], .profile.run | del(.waiting, .seconds_at_most) | .. | nulls] == []'
expect_json report.json 'all(.regions[]; .shortest_call <= .longest_call and .seconds.min == .seconds.max)'
"$PINTICK" report report.json --format json >again.json
figures='[.regions[] | .path, .calls, .seconds, .exclusive, .shortest_call, .flops]'
[[ $(jq -c "$figures" report.json again.json | uniq | wc -l) == 1 ]] || fail "the regions changed"
for format in text csv; do
  PINTICK_FORMAT=$format expect_status 0 "$program" names
  ! grep -Ewi 'nan|inf' report.json || fail "the $format has a figure that is not a number"
done
