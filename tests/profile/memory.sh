#!/usr/bin/env bash
# The ranks' memory, and the profiler's own.
source "$(dirname "$0")/profile.sh"
use_messages "$@"
# A launch that fails must not count as a peak of zero.
shopt -s inherit_errexit
mib=1048576

expect_status 0 launch 4 "$PINTICK" run --profile -- ./messages memory private
expect_json report.json ".hosts[0] | .largest_rank == 3 and .largest_rank_bytes > 256 * $mib and
  .largest_rank_bytes < 300 * $mib"
private=$(jq '.hosts[0].peak_bytes' report.json)
expect_status 0 launch 4 "$PINTICK" run --profile -- ./messages memory shared
expect_profile "all(.ranks[]; .peak_bytes > 256 * $mib)"
expect_json report.json ".hosts[0].peak_bytes - $private | fabs < 32 * $mib"

# The program prints its peak in KiB.
added_by_profiler() {
  local alone profiled
  alone=$(launch 2 ./messages churn "$1")
  profiled=$(launch 2 "$PINTICK" run --profile -- ./messages churn "$1")
  echo $((profiled - alone))
}
export OMPI_MCA_mpi_yield_when_idle=1
short=$(added_by_profiler 1000)
long=$(added_by_profiler 10000)
echo "The profiler adds $short KiB, and $long KiB at ten times the length."
((long < 32768 && long - short < 2048)) || fail "its memory grows"
