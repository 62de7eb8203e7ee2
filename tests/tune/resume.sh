#!/usr/bin/env bash
# Saved trials are used only while nothing that they depend on has changed.
# shellcheck disable=SC2016 # The trials' shells expand the variables.
source "$(dirname "$0")/../support/common.sh"
need jq cc
unset OMP_NUM_THREADS SLURM_JOB_ID
exec </dev/null

# start_case NAME EXPRESSION: the program is fastest when its argument equals EXPRESSION.
start_case() {
  mkdir -p "$scratch/$1/work"
  cd "$scratch/$1/work"
  printf '#!/bin/sh\nif [ "$1" = "%s" ]; then echo step 1; else echo step 4; fi\n' "$2" >app
  chmod +x app
  options=()
}
# expect_winner VALUE MESSAGE
expect_winner() {
  expect_status 0 "$PINTICK" tune --threads 1 --format json --step 'step (\S+)' --param n=1,2 "${options[@]}" -- ./app '{n}'
  expect_json out ".tuning.best.params.n == \"$1\""
  expect_text err "$2"
}
expect_first_search() { expect_winner 1 'launching the baseline' && expect_winner 1 'going on after'; }

start_case variable '$FAST'
FAST=1 expect_first_search
FAST=1 SLURM_JOB_NAME=second SSH_TTY=/dev/pts/9 expect_winner 1 'going on after'
FAST=2 expect_winner 2 'the variable FAST has changed'

start_case new_file '$([ -e WAVECAR ] && echo 2 || echo 1)'
expect_first_search
touch slurm-2.out job.o1234
expect_winner 1 'going on after'
touch WAVECAR
expect_winner 2 'WAVECAR. is new'

start_case input_named_like_a_log '$(cat mesh.out)'
echo 1 >mesh.out
expect_first_search
echo 2 >mesh.out
expect_winner 2 'mesh.out. has changed'

start_case outside_input "\$(cat $scratch/setting || echo 1)"
expect_first_search
echo 2 >"$scratch/setting"
expect_winner 2 'setting. has changed'

start_case tested_path "\$([ -e $scratch/restart ] && echo 2 || echo 1)"
expect_first_search
touch "$scratch/restart"
expect_winner 2 'restart. has changed'

mkdir "$scratch"/set{1,2}
for value in 1 2; do echo $value >"$scratch/set$value/input"; done
for reader in "ln -s $scratch/current/input input; cat input" "cd $scratch/current; cat input"; do
  start_case "retargeted_${reader%% *}" "\$($reader)"
  ln -sfn set1 "$scratch/current"
  expect_first_search
  ln -sfn set2 "$scratch/current"
  expect_winner 2 'has changed'
done

# As Fortran does, the program opens its input for writing too.
start_case opened_for_update "\$(cat <>$scratch/set1/input)"
options=(--writable "$scratch/set1")
expect_first_search
echo 2 >"$scratch/set1/input"
expect_winner 2 'input. has changed'

# The library belongs to a program that a script starts.
start_case library "\$($scratch/solver)"
build_library() { cc -shared -fPIC -xc - -o "$scratch/libsolver.so" <<<"int get_value(void) { return $1; }"; }
build_library 1
cc -xc - -o "$scratch/solver" -L"$scratch" -lsolver -Wl,-rpath,"$scratch" <<'C'
#include <stdio.h>
int get_value(void);
int main(int argc, char** argv) {
  return printf(argc == 1 ? "%d" : "step %d\n", argc == 1 ? get_value() : *argv[1] - '0' == get_value() ? 1 : 4) < 0;
}
C
expect_first_search
build_library 2
expect_winner 2 'libsolver.so. has changed'

# Without the guard nothing is traced, but a linked library still counts.
start_case unguarded ''
cp "$scratch/solver" app
options=(--writable /)
expect_winner 2 'launching the baseline'
build_library 1
expect_winner 1 'libsolver.so. has changed'

# What trials write under --writable is no input.
start_case own_output "\$(echo line >>$scratch/history; head -n 0 $scratch/history; echo 1)"
options=(--writable "$scratch")
expect_first_search

# A candidate that failed for an outside cause is tried again.
start_case transient_failure 2
disk_full=$(mktemp -p /dev/shm) # Like a disk's free space, shared memory is no input.
at_exit "rm -f '$disk_full'"
sed -i "2i [ \$1 = 2 ] && [ -e $disk_full ] && exit 1" app
expect_winner 1 'n=2: it ended with status 1'
expect_winner 1 'n=2: it ended with status 1'
rm "$disk_full"
expect_winner 2 'going on after'
expect_alarms out
"$PINTICK" report out >text
! grep crashed text || fail "the retried candidate is still listed as crashed"

# An input that changes between two trials stops the search.
start_case changed_meanwhile '$(cat input; echo waiting >&2; while [ ! -e ../../../../go ]; do sleep 0.02; done)'
echo 1 >input
(until grep -qs waiting pintick-tune/*/001.log; do sleep 0.02; done && echo 2 >input && touch ../go) &
editor=$!
at_exit "jobs -rp | grep -qx $editor && kill $editor"
expect_refusal 'input. changed during the search' "$PINTICK" tune --threads 1 -- ./app
wait
