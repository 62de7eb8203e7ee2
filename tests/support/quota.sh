# shellcheck shell=bash
# Makes a control group for this test, and removes it afterwards.
need_root
quota_group=/sys/fs/cgroup/cpu/pintick-$$
[[ -d /sys/fs/cgroup/cpu ]] || quota_group=/sys/fs/cgroup/pintick-$$
mkdir "$quota_group" 2>/dev/null || skip "cannot make a control group"
at_exit "rmdir $quota_group"
[[ -e $quota_group/cpu.max || -e $quota_group/cpu.cfs_quota_us ]] || skip "no CPU controller"

# with_quota PERCENT_OF_A_CPU COMMAND...
with_quota() (
  local limit=$quota_group/cpu.max
  [[ -e $limit ]] || limit=$quota_group/cpu.cfs_quota_us
  echo $(($1 * 1000)) >"$limit"
  echo "$BASHPID" >"$quota_group/cgroup.procs"
  "${@:2}"
)
