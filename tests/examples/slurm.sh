#!/usr/bin/env bash
# The Slurm example, as a job that has one CPU of a node.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/slurm_hosts.sh"
start_slurm 1

PATH=$(dirname "$PINTICK"):$PATH
export DOCTOR_SECONDS=2 SLURM_MPI_TYPE=pmix PMIX_MCA_gds=hash
run_batch_job out --nodes=1 --ntasks-per-node=1 --cpus-per-task=1 "$PINTICK_SOURCE/examples/slurm/job.sh" "$1"
expect_json doctor-1.json '.about.verdict | startswith("Healthy")'
expect_text out 'MPI_Sendrecv'
