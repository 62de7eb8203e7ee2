#!/usr/bin/env bash
# The merged report on real ranks, and what is left when there is none.
source "$(dirname "$0")/regions.sh"
program=$built/ranks

expect_status 0 launch 3 env 'PINTICK_TAGS=build=avx2, note = a=b ,bare' SLURM_JOB_ID=77 "$program" uneven 'two words'
expect_json report.json '.launch | .ranks == 3 and .threads == 1 and .job_id == "77" and
  .tags == {build: "avx2", note: "a=b", bare: ""} and (.command | test("ranks uneven .two words.$")) and
  (now - (.date | fromdate) | fabs) < 600'
expect_json report.json '[.profile.ranks[] | select(.seconds > 0 and .peak_bytes > 0) | .rank] == [0, 1, 2]'
expect_region loop '.metrics.calls == {min: 1, mean: 2, max: 3}'
expect_region 'only last' '.ranks == 1 and .slowest_rank == 2'
expect_region 'skipped by 0' '.ranks == 2 and .seconds.min > 0'
expect_region loop '.calls == 6 and .ranks == 3'
expect_finding region-mismatch "'A'.*'B'.*rank 0 and 2 more"
expect_json report.json '.hosts[0].ranks == 3 and ([.placement[].rank] | unique) == [0, 1, 2]'

expect_status 0 launch 2 "$program" late
expect_finding imbalance "step/work', rank 1 "
expect_region step/work '.slowest_rank == 1 and .lost_seconds > 0.1'

# Under the profiler, MPI calls nest in the program's regions, in one report.
PINTICK_OUTPUT='' expect_status 0 launch 2 "$PINTICK" run --profile --waits -- "$program" late
[[ $(grep -c '^pintick profile' err) == 1 ]] || fail "not one report: $(cat err)"
expect_text err '^    MPI_Barrier +4 '
expect_text err '^  waiting for ranks +[0-9.]+%'

rm report.json
expect_status 0 launch 2 "$program" silent
for rank in 0 1; do expect_region "rank $rank" ".slowest_rank == $rank" report.rank$rank.json; done
expect_json report.rank1.json '.about.kind == "regions" and .about.rank == "1"'
[[ ! -e report.json ]] || fail "a rank took the merged report's name"

# A batch system stops every process of the job at its time limit.
rm report.rank?.json
# shellcheck disable=SC2016
PINTICK_REPORT_ON=TERM launch 2 sh -c 'echo $$ >>pids; exec "$0" stopped' "$program" >out 2>&1 &
for _ in {1..300}; do [[ -e ready ]] || sleep 0.1; done
xargs kill -TERM <pids
wait $! && fail "the job outlived its signal"
for rank in 0 1; do expect_region "rank $rank" '.calls == 1' report.rank$rank.json; done
