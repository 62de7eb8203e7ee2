#!/usr/bin/env bash
# Across hosts, the ranks merge their profiles only if every one of them has the profiler.
source "$(dirname "$0")/setup.sh"
source "$PINTICK_SOURCE/tests/support/hosts.sh"
compile_plain
start_hosts 2
mkdir home private0 private1
export HOME=$PWD/home

# on_hosts SCRIPT: each rank runs the script, in which "$@" is the profiled program.
on_hosts() {
  rm -f report*.json
  expect_status 0 launch_on_hosts 1 bash -c "$1" - \
    "$PINTICK" run --profile --waits -o "$PWD/report.json" -- "$PWD/plain" any_message
  [[ $(grep -c 'sum 42' out) == 2 ]] || fail "a wrong sum: $(cat out err)"
  [[ -z $(find . -name '.pintick*') ]] || fail "left behind: $(find . -name '.pintick*')"
}

# shellcheck disable=SC2016
{
  on_hosts 'exec "$@"'
  expect_json report.json '[.hosts[].host] == ["node0", "node1"]'

  # With working directories of their own, the hosts still share the home directory.
  on_hosts 'cd private$PINTICK_TEST_HOST && exec "$@"'
  expect_calls report.json MPI_Allreduce 2

  # As with `pintick run --profile -- mpirun`, whose LD_PRELOAD reaches only the first host.
  on_hosts '((PINTICK_TEST_HOST == 0)) || shift 7; exec "$@"'
  expect_calls report.rank0.json MPI_Allreduce 1
  [[ ! -e report.json ]] || fail "one rank's report passes for the job's"
}

# On one host that launch reaches every rank.
expect_status 0 "$PINTICK" run --profile -o report.json -- \
  bash "$PINTICK_SOURCE/tests/support/launch.sh" 2 ./plain any_message
expect_calls report.json MPI_Allreduce 2
