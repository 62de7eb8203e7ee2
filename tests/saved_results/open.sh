#!/usr/bin/env bash
# Each saved result among the fixtures opens whole, and gets the same findings.
source "$(dirname "$0")/../support/common.sh"
need jq
export LC_ALL=C
tests=$PINTICK_SOURCE/tests

# list_findings NAME REPORT: "NAME ID SEVERITY" for each kind of finding.
list_findings() { jq -r --arg name "$1" '[.findings[] | "\($name) \(.id) \(.severity)"] | unique[]' "$2"; }
list_lost_values() { jq -r --slurpfile old "$1" -f "$tests/saved_results/lost_values.jq" "$2"; }

echo '{"a": [{"b": null, "c": false, "d": 1, "e": [], "f": 2}]}' >planted_old.json
echo '{"a": [{"c": true, "d": 1.5, "e": [0], "f": 2, "added": 3}]}' >planted_new.json
[[ $(list_lost_values planted_old.json planted_new.json | paste -sd' ') == '.a[0].b .a[0].c .a[0].d .a[0].e' ]] ||
  fail "planted losses were not detected"

for file in "$tests"/fixtures/results/*/*; do
  name=${file#"$tests"/fixtures/results/}
  "$PINTICK" report "$file" --format json >opened.json
  # A CSV file holds the curves of the JSON file beside it, without their metrics.
  saved=$file
  if [[ $file == *.csv ]]; then
    saved=curves.json
    jq '{series: [.series[] | select(.points != []) | del(.points[].metrics)]}' "${file%.csv}.json" >"$saved"
  fi
  lost=$(list_lost_values "$saved" opened.json)
  [[ -z $lost ]] || fail "$name lost or changed: $lost"
  list_findings "$name" opened.json >>findings

  for format in text csv html; do
    expect_status 0 "$PINTICK" report "$file" --format "$format"
    [[ -s out ]] || fail "$name gives no $format"
  done
  # One rank's file is only part of a run, and three others hold no timings.
  if [[ $name == *.rank?.json ]]; then
    expect_status 1 "$PINTICK" compare "$file" "$file" --fail-on warning
    expect_text out 'warning .incomplete-run.'
  elif [[ $name != */@(check|plan|report-links).json ]]; then
    expect_status 0 "$PINTICK" compare "$file" "$file" --fail-on warning
  fi
done

lost=$(grep -vxFf findings "$tests/saved_results/expected_findings.txt" || true)
[[ -z $lost ]] || fail "findings are missing: $lost"
raised=$(grep -vxFf "$tests/saved_results/expected_findings.txt" findings | grep -v ' note$' || true)
[[ -z $raised ]] || fail "old results raise new warnings: $raised"
