# shellcheck shell=bash
# What the two Slurm test beds share. Source it after common.sh.

need_slurm() {
  PATH=$PATH:/usr/sbin
  need slurmctld slurmd srun munged jq
}

# slurm_settings FOLDER CONTROLLER TASK_PLUGIN: prints all of slurm.conf but the nodes.
slurm_settings() {
  cat <<SETTINGS
ClusterName=bed
SlurmctldHost=$2
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$1/munge.socket
StateSaveLocation=$1/state
SlurmdSpoolDir=$1/spool-%n
SlurmctldPidFile=$1/controller.pid
SlurmdPidFile=$1/%n.pid
SlurmctldLogFile=$1/controller.log
SlurmdLogFile=$1/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=$3
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
PartitionName=all Nodes=ALL Default=YES State=UP
SETTINGS
}

# start_munge FOLDER
start_munge() {
  mkdir -p "$1/state"
  (umask 077 && head -c 128 /dev/urandom >"$1/munge.key")
  munged --force --key-file="$1/munge.key" --socket="$1/munge.socket" --pid-file="$1/munge.pid" \
    --log-file="$1/munge.log" --seed-file="$1/munge.seed" 2>/dev/null
}

# wait_for_nodes COUNT [PREFIX OF SINFO...]
wait_for_nodes() {
  local tries
  for ((tries = 0; tries < 600; ++tries)); do
    [[ $("${@:2}" sinfo -h -N -o %t 2>/dev/null | grep -cx idle) != "$1" ]] || return 0
    sleep 0.1
  done
  fail "Slurm's nodes did not come up"
}

# stop_daemons PID_FILE...
stop_daemons() {
  local file pid
  for file in "$@"; do
    [[ -s $file ]] || continue
    pid=$(<"$file")
    kill "$pid" 2>/dev/null || continue
    timeout 10 tail --pid "$pid" --sleep-interval 0.05 -f /dev/null || kill -KILL "$pid"
  done
}
