#!/usr/bin/env bash
# Case C: a simulated plane-wave code that is fine on 4 hosts of 8 ranks and crawls on 8.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
# shellcheck source=tests/support/simgrid.sh
source "$PINTICK_SOURCE/tests/support/simgrid.sh"
need jq
need_simgrid

profile() { PINTICK_OUTPUT=$scratch/$1.json simulate --ranks-per-host 8 "${@:2}" plane_waves; }
# compare_with NAME [FAULT...]: the faults lie on hosts that only the larger run uses.
compare_with() {
  profile "$1" --hosts 8 "${@:2}"
  "$PINTICK" compare 32.json "$1.json" --output "$1.out.json"
}
profile 32 --hosts 4
culprit='first(.findings[] | select(.id == "stopped-scaling" and .severity == "warning"))'

compare_with healthy
expect_alarms healthy.out.json
expect_json healthy.out.json 'any(.series[].points[]; .label == "scf/dgemm" and
  (.metrics.speedup - 2 | fabs) < 0.05 and .metrics.efficiency_share > 0.97)'
expect_json healthy.out.json 'all(.findings[]; .id != "new-hosts")'

compare_with starved --slow-link 5:0.02 --slow-link 6:0.02
expect_json starved.out.json "$culprit"' | (.message | startswith("scf/fft/MPI_Alltoall ")) and
  (.cause | startswith("Mostly transfer"))'
expect_json starved.out.json 'any(.findings[]; .id == "new-hosts" and .hosts == ["node4", "node5", "node6", "node7"])'

# A simulated host has no memory to run out of, so the counts of a real one are written in.
jq '.hosts[] |= (.peak_bytes = 8 * pow(2; 30) | .major_faults = 50000)' starved.json >swapping.json
"$PINTICK" compare 32.json swapping.json --output swapping.out.json
expect_json swapping.out.json 'any(.findings[]; .id == "memory" and (.cause | test("swap")) and
  (.message | test("per rank went from .* to 1 GiB, and major faults from 0 to 400000")))'

compare_with held_up --slow-host 6:0.3
expect_json held_up.out.json "$culprit"' | (.message | startswith("scf/MPI_Allreduce ")) and
  (.message | test("In scf/dgemm, rank [0-9]+ on node6 ")) and (.cause | startswith("Mostly waiting"))'

# The order of the files does not matter.
expect_status 1 "$PINTICK" compare held_up.json 32.json --fail-on warning
expect_text out '^region +32 ranks +64 ranks +speed-up +efficiency'
