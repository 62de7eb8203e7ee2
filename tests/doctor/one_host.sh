#!/usr/bin/env bash
# one_host.sh DUTY: doctor on this machine, idle and with real faults planted.
source "$(dirname "$0")/../support/common.sh"
need taskset
need_cpus 2

read -r first second _ < <("$PINTICK" plan --policy scatter --threads 2 --format json | jq -r '[.placement[].cpus[0]] | join(" ")')
doctor=("$PINTICK" doctor --seconds 3 --cpus "$first,$second" --format json)

expect_doctor_alarms() {
  expect_status 0 "${doctor[@]}"
  expect_alarms out "$@"
}

plant() {
  taskset -c "$@" &
  planted=$!
  at_exit "kill $planted 2>/dev/null"
}

expect_doctor_alarms
expect_json out '.about.verdict | startswith("Healthy")'
expect_json out '[.series[].name] | contains(["dgemm", "triad", "noise", "dgemm with and without one core"])'
expect_json out '[.series[] | select(.x == "host") | [.name, .description.bound_by, .points[0].samples >= 3]] | unique ==
  [["dgemm", "compute", true], ["triad", "memory", true]]'

plant "$second" "$1" 1000 0
expect_status 1 "${doctor[@]}" --fail-on warning
expect_alarms out foreign-load
expect_json out ".findings[] | select(.id == \"foreign-load\") | .message | test(\"pid $planted.*on CPU $second\")"
kill -0 "$planted" || fail "doctor ended the foreign process"
kill "$planted"
wait "$planted" || true

# Case A: something takes a tenth of the first core.
plant "$first" "$1" 1 9
expect_doctor_alarms noisy-core
expect_json out ".findings[] | select(.id == \"noisy-core\") |
  .at == $first and (.message | test(\"lost .*% .*DGEMM .* without\")) and (.advice | startswith(\"Use CPUs $second:\"))"
