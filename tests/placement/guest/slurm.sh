#!/usr/bin/env bash
# slurm.sh TASK_PLUGIN WHERE: starts Slurm on the guest, and runs job.sh on half of it and on all.
# A cgroup confines nothing in a job that has all CPUs, so that plug-in gets only the half.
source "$(dirname "$0")/../../support/common.sh"
source "$PINTICK_SOURCE/tests/support/slurm.sh"
export SLURM_CONF=$PWD/slurm.conf PMIX_MCA_gds=hash
{
  slurm_settings "$PWD" guest "$1"
  echo 'NodeName=guest Sockets=2 CoresPerSocket=4 ThreadsPerCore=2'
} >slurm.conf
printf 'CgroupPlugin=cgroup/v1\nConstrainCores=yes\n' >cgroup.conf
start_munge "$PWD"
slurmctld -c
slurmd
wait_for_nodes 1

# sbatch --wait would look ever more rarely.
mkfifo ended
cpu_counts=(4)
[[ $1 == *cgroup* ]] || cpu_counts+=(8)
for cpus in "${cpu_counts[@]}"; do
  sbatch --quiet -N1 -n2 -c"$cpus" --output job.log \
    --wrap "bash '$PINTICK_SOURCE/tests/placement/guest/job.sh' '$1' '$2'; echo \$? >ended"
  [[ $(<ended) == 0 ]] || fail "with $cpus CPUs a task: $(cat job.log)"
done
