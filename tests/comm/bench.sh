#!/usr/bin/env bash
# The communication kernels from the command line.
source "$PINTICK_SOURCE/tests/support/common.sh"

bench() { expect_status 0 launch "$1" "$PINTICK" bench "${@:2}"; }

for kernel in latency bandwidth bibandwidth allreduce reduce bcast allgather alltoall halo plane-wave \
  alltoallv reduce-scatter iallreduce ialltoall; do
  bench 2 "$kernel" -m 8:64 -i 5 -x 2 -W 4 --no-refine --format json
  expect_json out ".series[0] | .name == \"$kernel\" and .x == \"bytes\" and .tags.path == \"intra\""
  expect_json out '.series[0].points | map(.x) == [8, 16, 32, 64] and
    all(0 < .low and .low <= .value and .value <= .high and .metrics.iterations == 5)'
done

# Exit 0 says that the overlap was right, which it is only if the second product conjugates.
bench 3 plane-wave --complex --size 16,100K -i 2 --format json
expect_json out '.series[0] | .tags.coefficients == "complex" and (.points | length) == 2'

bench 5 barrier -i 20 --format json
expect_json out '.series[0] | .x == "ranks" and (.points | map(.x)) == [2, 4, 5]'
bench 3 alltoall --size 1K --ranks 3,1 -i 3 -b rotating --format json
expect_json out '.series[0] | .tags.buffers == "rotating" and (.points | map(.x)) == [1, 3]'
bench 3 allreduce --size 8 -i 3 --reduction slowest --format json
expect_json out '.series[0].points[0] | .value == .metrics.slowest_rank_seconds'
bench 4 multipair -i 2 -W 2 --format json
expect_json out '.series | length == 2 and all(.x == "pairs" and (.points | map(.x)) == [1, 2])'
bench 3 latency --pair 2,1 -m 0:1 -i 3 --format json
expect_json out '(.series[0].points | map(.x)) == [0, 1] and (.placement | map(.rank) | unique) == [1, 2]'
bench 2 bandwidth --size 1M -W 32 --format json
expect_json out '.measurements[0].work.amount == 32 * 1048576'

# Scripts read OSU's columns, in OSU's units.
bench 2 latency -m 4 -i 10 --format osu
expect_text out '^# OSU MPI Latency Test'
expect_text out '^# Size {10}Latency \(us\)$'
[[ $(grep -Ec '^[124] +[0-9]+\.[0-9]{2}$' out) == 3 ]] || fail "wrong rows: $(cat out)"
bench 2 multipair --size 1M -i 1 -W 2 --format osu
expect_text out '^# \[ pairs: 1 \] \[ window size: 2 \]$'
awk '/^1048576/ { ok = ($2 / $3 > 1.047 && $2 / $3 < 1.05) } END { exit !ok }' out ||
  fail "MB is not 10^6 bytes: $(cat out)"
bench 2 barrier -i 10 -f -c --format osu
expect_text out '^( +[0-9]+\.[0-9]{2}){3} +10 +Pass$'
bench 2 ialltoall --size 64K -i 10 --format osu
expect_text out '^# Size +Overall\(us\) +Compute\(us\) +Pure Comm\.\(us\) +Overlap\(%\)$'
awk '/^65536/ { gap = 100 - 100 * ($2 - $3) / $4; gap = (gap < 0 ? 0 : gap) - $5; ok = NF == 5 && gap * gap < 1 }
  END { exit !ok }' out || fail "the overlap is not that of the columns: $(cat out)"
bench 2 iallreduce --size 8,64 --ranks 1,2 -i 3 -t 4 -f -c --format osu
[[ $(awk '/^(8|64) / && NF == 11 && $5 > 0 && $11 == "Pass"' out | wc -l) == 4 ]] || fail "wrong rows: $(cat out)"
bench 2 reduce-scatter -m 64 -i 3 --format osu
mv out table.txt
expect_status 0 "$PINTICK" report table.txt --format json
expect_json out '.series[0].description.benchmark == "reduce-scatter"'

# Both ranks on one core. Its healthy twin is in own_cores.sh.
if [[ $(taskset -cp $$) =~ :\ ([0-9]+) ]]; then
  OMPI_MCA_mpi_yield_when_idle=1 bench 2 latency --size 8 -i 10 --cpus "${BASH_REMATCH[1]}" \
    --oversubscribe --format json
  expect_json out '.series[0].tags.shared == "core" and any(.findings[]; .id == "ranks-overlap")'
fi

expect_refusal 'needs two ranks' "$PINTICK" bench latency
expect_refusal 'runs backwards' "$PINTICK" bench bcast -m 64:8
expect_refusal 'cannot read' "$PINTICK" bench bcast -m 8:many
expect_refusal 'count limit' "$PINTICK" bench bcast -m 1:2G
expect_refusal 'launch more ranks' "$PINTICK" bench barrier --ranks 2
expect_refusal 'odd number' launch 3 "$PINTICK" bench multipair
[[ $(grep -c '^pintick:' err) == 1 ]] || fail "not exactly one message: $(cat err)"
