#!/usr/bin/env bash
# pintick tune leaves the user's files alone, and its trials get the inputs as they are now.
source "$(dirname "$0")/../support/common.sh"
need jq
unset OMP_NUM_THREADS SLURM_JOB_ID
exec </dev/null
mkdir work
cd work || exit
tune=("$PINTICK" tune --threads 1)
printf 'b\na\n' >in.txt
echo precious | tee ../outside.dat >result.dat
expect_untouched() { [[ $(cat ../outside.dat result.dat) == $'precious\nprecious' ]] || fail "a file was overwritten"; }
last_log() { cat "$(jq -r '.tuning.trials[-1].log' out)"; }

for word in ../outside.dat "$scratch/outside.dat"; do
  expect_refusal 'refused a write to .*/outside.dat' "${tune[@]}" -- sort in.txt "--output=$word"
done
expect_status 0 "${tune[@]}" --format json -- cat ../outside.dat in.txt
[[ $(last_log) == $'precious\nb\na' ]] || fail "an input was not read: $(last_log)"

expect_status 0 "${tune[@]}" -- sort "-o$PWD/result.dat" in.txt
expect_status 0 "${tune[@]}" -- sh -c "cd '$PWD' && echo trial >result.dat"
# shellcheck disable=SC2016 # The trial's shell expands them.
SLURM_SUBMIT_DIR=$PWD TO=$PWD/result.dat expect_status 0 "${tune[@]}" -- \
  sh -c 'cd "$SLURM_SUBMIT_DIR" && echo trial | tee "$TO" result.dat'
expect_untouched

# It is quick if its argument is what data.txt holds.
cat >app.sh <<'APP'
#!/bin/sh
if [ "$1" = "$(cat data.txt)" ]; then echo step 1; else echo step 4; fi
APP
chmod +x app.sh
job=(--output best.json --step 'step (\S+)' --param 'm=a,b' -- ./app.sh '{m}')
for naming in --input=data.txt --input=.; do
  echo b >data.txt
  expect_status 0 "${tune[@]}" "$naming" "${job[@]}"
  expect_json best.json '.tuning.best.params.m == "b"'
  # Neither the same text anew, nor a log, is a change.
  echo b >data.txt
  echo more | tee -a job.log >"slurm-$RANDOM.out"
  expect_status 0 "${tune[@]}" "$naming" "${job[@]}"
  expect_text err 'going on after'
  echo a >data.txt
  expect_status 0 "${tune[@]}" "$naming" "${job[@]}"
  expect_text err 'data.txt. has changed'
  expect_json best.json '.tuning.best.params.m == "a"'
done

expect_refusal 'read only once' "${tune[@]}" -- sort < <(cat in.txt)
expect_refusal 'read only once' "${tune[@]}" -- sort <<<text
expect_refusal 'read only once' "${tune[@]}" -- sleep 1 < <(sleep 0.4 && echo late)
expect_status 0 "${tune[@]}" --format json -- sort <in.txt
[[ $(last_log) == $'a\nb' ]] || fail "the input was not read: $(last_log)"
mkfifo ../idle
expect_status 0 "${tune[@]}" -- true <>../idle

mkdir data
touch data/mesh
for directory in . "$PWD" data; do expect_refusal 'holds your own files' "${tune[@]}" --folder "$directory" -- true; done
for _ in 1 2; do expect_status 0 "${tune[@]}" --folder data/trials -- test -e data/mesh; done
