#!/usr/bin/env bash
# What only the commands can show: options, streams, exit statuses, and the files of real runs.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need jq
fixture=$PINTICK_SOURCE/tests/report/pintick-1.json

# The fixture was saved by version 0.1.0 and is never regenerated. All that it holds must survive.
"$PINTICK" report "$fixture" --format json >again.json
# shellcheck disable=SC2016
jq -e --slurpfile old "$fixture" '. as $new | $old[0] | all(paths(scalars) as $path |
  getpath($path) == ($new | getpath($path)); .)' again.json >/dev/null || fail "the fixture changed"

printf 'Size,Bandwidth (MB/s)\n1024,900\n2048,1000\n4096,500\n8192,510\n' >table.csv
"$PINTICK" report table.csv --output table.json
"$PINTICK" plan --topology 'pack:2 core:2 pu:2' --threads 3 --output plan.json
launch 2 "$PINTICK" bench latency -m 8:64 --output bench.json
launch 2 "$PINTICK" check --output check.json
for file in again table plan bench check; do
  "$PINTICK" report - --format json <"$file.json" >back
  cmp back "$file.json" || fail "$file.json changed"
done

expect_status 1 "$PINTICK" report table.csv --fail-on warning
expect_text out '^ +1.00 GB/s \|.*\*'
expect_status 0 "$PINTICK" report table.json --fail-on warning --path intra
expect_status 1 "$PINTICK" report table.csv --fail-on warning --path intra --expect '10 Gb/s'
expect_text out below-expected

printf 'Size,Bandwidth (MB/s)\n1024,900\n2048,1000\n4096,1000\n8192,1000\n' >healthy.csv
expect_status 1 "$PINTICK" compare healthy.csv table.csv --fail-on warning
expect_text out '^4 KiB .* slower +\*$'
expect_refusal 'two files' "$PINTICK" compare table.csv

# shellcheck disable=SC2016
hosts='a,"b'\''$(touch made)'$'\e[2J'
jq -n --arg hosts "$hosts" '{format: "pintick/1", about: {exclude: $hosts}}' >hosts.json
eval "set -- $("$PINTICK" report hosts.json | grep '^--exclude=')"
[[ $# == 1 && $1 == "--exclude=${hosts/$'\e'/?}" && ! -e made ]] || fail "the shell read the host list as: $*"

ulimit -v 2000000
echo kept >old.json
head -c 1000000 /dev/zero | tr '\0' '[' >bad
expect_refusal 'cannot read bad: .*nested deeper' "$PINTICK" report bad --output old.json
[[ $(cat old.json) == kept ]] || fail "a failure replaced the old result"
expect_refusal 'limit of 64 MiB' "$PINTICK" report /dev/zero
