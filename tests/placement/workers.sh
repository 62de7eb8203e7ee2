#!/usr/bin/env bash
# workers.sh WHERE WORKERS: what pintick run gives threads and processes outside OpenMP, and what
# the audit finds of them.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
where=$1 workers=$2
need jq
need_two_cpus

for kind in threads processes; do
  OMP_PROC_BIND=true audit_running 2 "$workers" $kind
  expect_equal "$(paste -sd ' ' started)" '0 0'
  expect_alarms check.json threads-stacked
  expect_json check.json '.findings[0].message | startswith("2 threads")'
  expect_json check.json '.findings[0].advice | contains("unset OMP_PROC_BIND")'
  read -ra advice < <(advised check.json threads-stacked)
  audit_running 2 "$PINTICK" "${advice[@]:1:4}" "$workers" $kind
  expect_equal "$(paste -sd ' ' started)" '0-1 0-1'
  expect_alarms check.json
  audit_running 2 "$PINTICK" run --bind all -- "$workers" $kind
  expect_json check.json '.findings[0].cause | contains("binds the first thread")'
  read -ra advice < <(advised check.json threads-stacked)
  OMP_PROC_BIND=true OMP_PLACES=threads audit_running 2 "$PINTICK" run "${advice[@]}" -- "$workers" $kind
  expect_equal "$(paste -sd ' ' started)" '0-1 0-1'
  expect_alarms check.json
done

# Takes a number of workers, and their program.
# shellcheck disable=SC2016 # The inner shell expands these.
pool=(bash -c 'trap "kill \$(jobs -p)" EXIT; for _ in $(seq "$0"); do "$1" 20 & done; wait')
OMP_NUM_THREADS=1 audit_running 3 "${pool[@]}" 3 "$where"
expect_alarms check.json oversubscribed
expect_json check.json '.findings[0].advice | startswith("start at most 2 workers")'
OMP_NUM_THREADS=1 audit_running 2 "${pool[@]}" 2 "$where"
expect_alarms check.json

# By default, the teams of child processes are not bound to the same CPUs.
# shellcheck disable=SC2016 # The inner shell expands these.
children=(sh -c '"$0" & "$0"; wait' "$where")
expect_equal "$("$PINTICK" run -- "${children[@]}" | paste -sd '|')" '0 0-1 0-1|0 0-1 0-1'
expect_equal "$("$PINTICK" run --bind workers -- "${children[@]}" | paste -sd '|')" '0 0-1 1|0 0-1 1'
expect_equal "$("$PINTICK" run -- "$workers" execute "$where")" '0 0-1 0-1'
expect_equal "$(PATH=$(dirname "$where") "$PINTICK" run -- "$(basename "$where")")" '0 0-1 1'
head -c 2000 "$where" >truncated
expect_refusal "cannot run './truncated'" "$PINTICK" run -- ./truncated

expect_equal "$("$PINTICK" run --bind rank -- "$where")" '0 0-1 0-1'
expect_equal "$("$PINTICK" run --bind all -- "$where")" '0 0 1'
expect_equal "$(OMP_NUM_THREADS=1 "$PINTICK" run -- "$where")" '0 0-1'
expect_equal "$(OMP_NUM_THREADS=1 "$PINTICK" run --threads 2 -- "$where")" '0 0-1 1'
OMP_NUM_THREADS=1 expect_status 1 "$PINTICK" run -- printenv OMP_PLACES
OMP_NUM_THREADS=1 expect_status 0 "$PINTICK" run --bind workers -- printenv OMP_PLACES
OMP_NUM_THREADS=1 OMP_PROC_BIND=true expect_status 0 "$PINTICK" run -- printenv OMP_PLACES
expect_equal "$(OMP_NUM_THREADS=2 "$PINTICK" run -- "$where")" '0 0-1 1'
OMP_PROC_BIND=true OMP_NUM_THREADS=3 expect_status 0 "$PINTICK" run -- "$where"
expect_text out '^0 0-1 0-1 0-1$'
expect_text err oversubscribed
OMP_NUM_THREADS=many expect_refusal "OMP_NUM_THREADS is 'many'" "$PINTICK" run -- true
expect_equal "$("$PINTICK" run -- printenv MV2_ENABLE_AFFINITY)" 0

blas=(/usr/lib/*/openblas-pthread/libopenblas.so.0)
[[ -e ${blas[0]} ]] || skip "needs OpenBLAS with its own threads"
program=(env LD_PRELOAD="${blas[0]}" "$PINTICK" check --threads 1 --format json)
export OPENBLAS_NUM_THREADS=2 OPENBLAS_THREAD_TIMEOUT=4
taskset -c 0 "${program[@]}" >fault.json
expect_json fault.json '.placement | length == 1'
expect_alarms fault.json threads-cut
read -ra advice < <(advised fault.json threads-cut)
"$PINTICK" "${advice[@]:1:4}" "${program[@]}" >cured.json
expect_json cured.json '.placement | length >= 2'
expect_alarms cured.json
OPENBLAS_NUM_THREADS=1 taskset -c 0 "${program[@]}" >healthy.json
expect_alarms healthy.json
# A running program is judged by the BLAS that it has.
OMP_NUM_THREADS=1 MKL_NUM_THREADS=2 audit_running 1 taskset -c 0 "$where" 20
expect_alarms check.json
OMP_NUM_THREADS=1 audit_running 1 taskset -c 0 env LD_PRELOAD="${blas[0]}" "$where" 20
expect_alarms check.json threads-cut
unset OPENBLAS_NUM_THREADS

source "$PINTICK_SOURCE/tests/support/quota.sh"
OMP_NUM_THREADS=2 with_quota 100 "$PINTICK" check --format json >fault.json
expect_alarms fault.json throttled
with_quota 100 env "$(advised fault.json throttled)" "$PINTICK" check --format json >cured.json
expect_alarms cured.json
OMP_NUM_THREADS=2 with_quota 200 "$PINTICK" check --format json >healthy.json
expect_alarms healthy.json
