#!/usr/bin/env bash
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=32
#SBATCH --time=01:00:00
#
# sbatch job.sh ./app ARGUMENTS: checks the allocation, then runs a program pinned and profiled.
set -euo pipefail

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
# Some versions of srun do not inherit --cpus-per-task, and would give each rank one CPU.
launch=(srun --cpus-per-task="$SLURM_CPUS_PER_TASK")

# Give up now rather than run for an hour at a bad host's pace.
if ! "${launch[@]}" pintick doctor --seconds "${DOCTOR_SECONDS:-30}" --fail-on warning --output "doctor-$SLURM_JOB_ID.json"; then
  pintick report "doctor-$SLURM_JOB_ID.json"
  exit 1
fi

export PINTICK_OUTPUT=profile-$SLURM_JOB_ID.json
"${launch[@]}" pintick run --policy balanced --profile -- "$@"
pintick report "$PINTICK_OUTPUT"
