# shellcheck shell=bash
# Shared by the tests of regions.
source "$(dirname "${BASH_SOURCE[0]}")/../support/common.sh"
need jq
export built=$PINTICK_BUILD/tests/regions
export PINTICK_OUTPUT=$PWD/report.json

# expect_region PATH FILTER [FILE]: the report has that path once, and the jq filter holds for it.
expect_region() {
  expect_json "${3:-report.json}" \
    "[.regions[] | select(.path | join(\"/\") == \"$1\")] | length == 1 and (.[0] | $2)"
}

# expect_finding ID REGEX
expect_finding() {
  expect_json report.json "any(.findings[]; .id == \"$1\" and (.message | test(\"$2\")))"
}

expect_no_finding() { expect_json report.json "all(.findings[]; .id | test(\"$1\") | not)"; }
