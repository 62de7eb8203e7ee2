#!/usr/bin/env bash
# --app vasp on a stand-in, since VASP itself is not free to test with.
source "$(dirname "$0")/../support/common.sh"
need jq
need_cpus 2
unset OMP_NUM_THREADS SLURM_JOB_ID
cp "$PINTICK_SOURCE/tests/tune/vasp_stand_in.sh" vasp_std
printf 'ENCUT = 400\nNPAR = 2\n' >INCAR
# An earlier run left these.
echo 'LOOP:  cpu time 1: real time 1' >OUTCAR
echo 'LABORT = .TRUE.' >STOPCAR
md5sum INCAR OUTCAR STOPCAR >sums

expect_status 0 "$PINTICK" tune --app vasp --ranks 2 --threads 1 --format json \
  --launcher "bash $PINTICK_SOURCE/tests/support/launch.sh {ranks}" -- ./vasp_std
expect_alarms out
expect_json out '.about.timed == "steps 6 to 9" and (.tuning |
  [.candidates[].params | .KPAR + .NCORE] == ["11", "12", "21"] and
  .best.params == {KPAR: "1", NCORE: "2"} and .trials[0].seconds == 120 and (.gain.value - 3 | fabs) < 1e-9)'
for log in pintick-tune/*/*.log; do expect_text "$log" 'hard stop'; done
[[ $(grep . pintick-tune/*/best/INCAR) == $'ENCUT = 400\nKPAR = 1\nNCORE = 2' ]] || fail "wrong INCAR"
md5sum --check --quiet sums

expect_refusal 'KPAR must divide the ranks' "$PINTICK" tune --app vasp --ranks 2 --param KPAR=3,1 -- ./vasp_std

echo 'IBRION = 6' >>INCAR
expect_status 0 "$PINTICK" tune --app vasp --ranks 2 --threads 1 --dry-run --format json -- ./vasp_std
expect_json out 'all(.tuning.candidates[]; .params.NCORE == "1") and
  any(.findings[]; .message | contains("IBRION = 6 needs NCORE = 1"))'
