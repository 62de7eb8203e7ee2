#!/usr/bin/env bash
# thousand_hosts.sh BUILD [SECONDS [MOST_LINKS]]: doctor on 1,024 simulated hosts with two faults.
PINTICK_SOURCE=$(realpath "$(dirname "$0")/../..")
PINTICK_BUILD=$(realpath "$1")
source "$PINTICK_SOURCE/tests/support/common.sh"
source "$PINTICK_SOURCE/tests/support/simgrid.sh"

simulate --hosts 1024 --jitter 0.01 --slow-host 700:0.96 --slow-link 300:0.5 \
  simulated_doctor "${2:-60}" "${3:-8192}" >report.json
jq -r --arg budget "${2:-60}" \
  '.about | "\(.verdict)\n\(.links) in \(.seconds) simulated seconds, of a budget of \($budget)"' report.json
