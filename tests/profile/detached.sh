#!/usr/bin/env bash
# A helper that redirects its own streams does not keep the job's pipe open, and one that ends within
# the job still reports to the standard error that it started with.
source "$(dirname "$0")/profile.sh"
unset PINTICK_OUTPUT
at_exit 'touch release; sleep 0.1'

# The helpers run until the file `release` exists, so a job that waits for one meets the timeout.
helpers=(
  "bash -c 'exec >/dev/null 2>&1; until [ -e release ] || [ ! -d $PWD ]; do sleep 0.05; done'"
  "$PINTICK_BUILD/tests/regions/one_process redirect-streams"
)
for helper in "${helpers[@]}"; do
  # The last waits for the helper to close a pipe of its own, as for a daemon that is ready.
  for job in "$helper &" "$helper 2>&1 & sleep 0.1" "setsid -f $helper" "text=\$($helper 2>&1 &)" \
    "cat <(exec $helper 2>&1)"; do
    printf '%s\necho finished\n' "$job" >job.sh
    for profiler in '' "$PINTICK run --profile --"; do
      expect_status 0 timeout 20 bash -c "$profiler bash job.sh 2>&1 | cat"
      expect_text out finished
    done
  done
  expect_status 0 timeout 20 bash "$PINTICK_SOURCE/tests/support/launch.sh" 1 "$PINTICK" run --profile -- bash job.sh
done

touch release
for job in "$PINTICK run --profile -- ${helpers[1]}" "bash -c '${helpers[1]}; true'" \
  "bash $PINTICK_SOURCE/tests/support/launch.sh 1 ${helpers[1]}"; do
  expect_status 0 bash -c "$job 2>&1 | cat"
  expect_text out '^redirected '
done
