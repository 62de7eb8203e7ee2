#!/usr/bin/env bash
# waiting.sh [mpich]: waiting is told from transfer, and no call that blocks goes unseen.
source "$(dirname "$0")/profile.sh"
need_cpus 2
need_sampling
use_messages "$@"
main_seconds='(.seconds - .metrics.startup_seconds - .metrics.shutdown_seconds)'

for call in sum halo; do
  profile_ranks 2 -- ./messages "$call" even
  expect_alarms report.json
  expect_shares program=100
  expect_profile '.efficiency.parallel > 0.95 * .efficiency.main_phase'

  profile_ranks 2 -- ./messages "$call" late
  expect_alarms report.json imbalance
  expect_finding imbalance 'rank 1 '
  expect_shares program=55 waiting=45
  expect_profile '.efficiency | (.load_balance - 0.55 | fabs) < 0.05 and .communication > 0.95'

  profile_ranks 2 -- ./messages "$call" turns
  expect_alarms report.json imbalance
  expect_finding imbalance "from '$call'"
  expect_shares program=55 waiting=45
  expect_profile '.efficiency | (.communication - 0.55 | fabs) < 0.05 and .load_balance > 0.95'
done

# One rank alone makes these calls, so no other shows what the transfer needs.
for call in receive broadcast; do
  profile_ranks 2 --waits -- ./messages "$call" late
  expect_shares program=55 waiting=45
done
profile_ranks 2 -- ./messages receive late
expect_profile '.call_sites[0] | .call == "MPI_Recv" and .unsplit_seconds > 0 and
  .waiting_seconds + .unsplit_seconds > 0.95 * .seconds'

for blocks in transpose mixed_sizes; do
  profile_ranks 2 -- ./messages "$blocks"
  expect_alarms report.json
  # The ranks do not copy equally fast, so one of them does wait a little.
  expect_profile '.split | .transfer_seconds > 5 * .waiting_seconds and .unsplit_seconds == 0'
done

profile_ranks 2 -- ./messages constructors
expect_profile ".ranks[0] | .mpi_seconds > 0.95 * $main_seconds"

profile_ranks 2 -- ./messages polls
expect_region MPI_Iprobe '.calls == 2 * 3000001'
expect_profile ".ranks | all(.mpi_seconds / $main_seconds - 0.5 | fabs < 0.1)"

# MPICH 4.0 never returns from a receive that a lone rank's other thread answers.
[[ $# == 0 ]] || exit 0
expect_status 0 launch 1 "$PINTICK" run --profile -- ./messages listener
expect_alarms report.json
expect_shares program=100
expect_profile '.efficiency.parallel > 0.95 * .efficiency.main_phase and .call_sites[0].caller == "listen_for_stop (helper thread)"'
