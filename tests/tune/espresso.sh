#!/usr/bin/env bash
# --app qe on the real pw.x, under the mpirun that tune finds.
source "$(dirname "$0")/../support/common.sh"
need pw.x jq
need_corpus
need_cpus 2
pseudopotential=/usr/share/espresso/pseudo/Si.pz-vbc.UPF
[[ -f $pseudopotential ]] || skip "needs quantum-espresso-data"
unset OMP_NUM_THREADS SLURM_JOB_ID
# A stopped pw.x ends with status 2, after which Open MPI would wait for seconds.
export OMPI_MCA_odls_base_sigkill_timeout=0
mkdir work
cp "$pseudopotential" "$PINTICK_CORPUS/silicon16.in" work

(cd work && "$PINTICK" tune --app qe --ranks 2 --threads 1 --param nk=1,2 --steps 2:3 -o ../result.json -- pw.x -in silicon16.in)
expect_json result.json '.about.k_points == "6" and (.tuning | .gain.low <= .gain.high and .gain.low > 0 and
  all(.trials[]; .status == "done" and .steps == 3) and
  [.candidates[] | [.ranks, .params.nk]] == [[2, "1"], [2, "2"]])'
expect_alarms result.json
expect_text "$(echo work/pintick-tune/*/001.log)" 'Program stopped by user request'
[[ $(echo work/*) == 'work/Si.pz-vbc.UPF work/pintick-tune work/silicon16.in' ]] || fail "pw.x wrote among the inputs"

# The pasted line runs to the end, and what it prints reads as a profile.
(cd work && bash -c "$(jq -r .tuning.command ../result.json)" </dev/null >../pw.out)
expect_text pw.out 'JOB DONE'
"$PINTICK" report pw.out --output profile.json
expect_json profile.json '.launch.ranks == 2 and .findings == [] and
  any(.regions[]; .path == ["electrons", "c_bands", "cegterg", "h_psi"] and .seconds.mean > 0)'

# An absolute outdir holds the user's saved wave functions.
mkdir saved
sed -E "s|outdir *= *'[^']*',?||; s|&control|& outdir='$PWD/saved',|I" "$PINTICK_CORPUS/silicon16.in" >work/absolute.in
rm -r work/out
cd work || exit
expect_refusal "refused a write to .*--writable .*/saved" "$PINTICK" tune --ranks 1 --threads 1 -- pw.x -in absolute.in
[[ -z $(ls ../saved) ]] || fail "pw.x wrote to its absolute outdir"
