# shellcheck shell=bash
# Moves into a directory with planted.sh and its inputs. Source it after common.sh.
need jq flock setsid
unset OMP_NUM_THREADS SLURM_JOB_ID
export WITNESS=$PWD/witness
mkdir witness work
cd work || exit
cp "$PINTICK_SOURCE/tests/tune/planted.sh" .
echo 'mode = {mode}' >input.txt
echo original >data.txt
# shellcheck disable=SC2034 # The tests use it.
tune=("$PINTICK" tune --writable "$WITNESS" --threads 1 --step 'step (\S+)' --steps 2:3 --same 'energy (\S+)')

expect_nothing_left() {
  flock --nonblock "$WITNESS/lock" true || fail "a process outlived tune"
  [[ ! -e $WITNESS/overlaps ]] || fail "trials overlapped: $(cat "$WITNESS/overlaps")"
}
