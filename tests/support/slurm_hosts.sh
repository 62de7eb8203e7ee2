# shellcheck shell=bash
# A private Slurm whose nodes are network namespaces. Source it after common.sh.
#
#   start_slurm 2 [SETTING...]    node0 and node1, stopped when the test ends; skips if it cannot
#   on_cluster COMMAND...         on the login node, where srun and sbatch work
#   on_node 1 COMMAND...
#   run_batch_job LOG ARGUMENT... sbatch with these arguments; waits, and fails if the job does
source "$PINTICK_SOURCE/tests/support/hosts.sh"
source "$PINTICK_SOURCE/tests/support/slurm.sh"

slurm_folder=$PWD/slurm

# Each host has its own name and /dev/shm, and looks names up in our file alone.
as_host() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  SLURM_CONF=$slurm_folder/slurm.conf ip netns exec "$hosts_prefix-$1" unshare --uts --mount sh -c \
    'hostname "$1" && mount --bind "$0/hosts" /etc/hosts && mount --bind "$0/nsswitch.conf" /etc/nsswitch.conf &&
     mount -t tmpfs none /dev/shm && shift && exec "$@"' "$slurm_folder" "$@"
}
on_cluster() { as_host switch "$@"; }
on_node() { as_host "node$1" "${@:2}"; }

# sbatch --wait looks only every few seconds.
run_batch_job() {
  local job
  job=$(on_cluster sbatch --parsable --output "$@")
  while [[ -n $(on_cluster squeue --noheader) ]]; do sleep 0.2; done
  [[ $(on_cluster scontrol show job "$job") == *JobState=COMPLETED* ]] || fail "the job failed: $(cat "$1")"
}

stop_slurm() {
  on_cluster scancel --user root
  stop_daemons "$slurm_folder"/{node*,controller,munge}.pid
}

start_slurm() {
  local i
  need_slurm
  start_hosts "$1"
  mkdir "$slurm_folder"
  printf '127.0.0.1 localhost\n%s.254 switch\n' "$hosts_subnet" >"$slurm_folder/hosts"
  printf 'passwd: files\ngroup: files\nhosts: files\n' >"$slurm_folder/nsswitch.conf"
  for ((i = 0; i < $1; ++i)); do echo "$hosts_subnet.$((i + 1)) node$i"; done >>"$slurm_folder/hosts"
  {
    slurm_settings "$slurm_folder" switch task/affinity
    echo "TmpFS=$slurm_folder/spool-%n"
    echo "NodeName=node[0-$(($1 - 1))] $(slurmd -C | sed -n '1s/^[^ ]* \(.*\) RealMemory.*/\1/p')"
    printf '%s\n' "${@:2}"
  } >"$slurm_folder/slurm.conf"
  # ip netns exec hides the control groups, and slurmd dies if it has to look for them.
  echo CgroupPlugin=cgroup/v1 >"$slurm_folder/cgroup.conf"
  at_exit stop_slurm
  start_munge "$slurm_folder"
  on_cluster slurmctld -c
  for ((i = 0; i < $1; ++i)); do on_node "$i" slurmd -N "node$i"; done
  wait_for_nodes "$1" on_cluster
}
