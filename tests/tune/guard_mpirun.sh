#!/usr/bin/env bash
# guard_mpirun.sh MPI_WRITER: the write guard on two ranks, as an ordinary user.
source "$(dirname "$0")/../support/common.sh"
need_cpus 2
source "$PINTICK_SOURCE/tests/tune/guard_setup.sh"
export OMPI_MCA_odls_base_sigkill_timeout=0
job=(--input "$outside" --ranks 2 --param "file=own,$outside/file" -- mpi_writer '{file}')

# With the launcher that tune finds, each rank has a guard. The user's has one around it.
for launcher in '' "$MPIEXEC --bind-to none -n {ranks}"; do
  expect_status 0 "${tune[@]}" ${launcher:+--launcher "$launcher"} "${job[@]}"
  expect_outside_unchanged
  expect_json out "[.tuning.trials[].status] == [\"done\", \"refused\"] and
    (.tuning.trials[1].reason | contains(\"$outside/file\") and contains(\"--writable $outside\"))"
  expect_text "$(jq -r '.tuning.trials[0].log' out)" 'peer memory is readable'
  expect_no_temporary_files
done
