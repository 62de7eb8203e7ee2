# shellcheck shell=bash
# Real Open MPI between hosts that are network namespaces. Source it after common.sh.
#
#   start_hosts 4                 node0 to node3, removed when the test ends; skips if it cannot
#   throttle_link 2 200mbit       both directions of node2's link
#   throttle_link 2 200mbit sends only what it sends, or receives
#   restore_link 2
#   on_host 1 'ulimit -l 64'      node1's ranks run this line of sh before their program
#   shift_clock 1 3600            node1's CLOCK_MONOTONIC is that many whole seconds ahead
#   drift_clock 3 1.0005          node3's clocks run at that rate, through libfaketime
#   launch_on_hosts RANKS_PER_HOST COMMAND...
#
# The switch is a namespace too, so no traffic and no interface reaches the real machine.

hosts_prefix=pintick-$$
hosts_subnet=10.77.0
hosts_folder=$PWD/namespace-hosts
hosts_count=0

# Ours, and those of earlier tests that were killed before they could tidy up.
remove_hosts() {
  local name
  for name in $(ip netns list | grep -Eo '^pintick-[0-9]+-(switch|node[0-9]+)'); do
    if [[ $name == "$hosts_prefix"-* || ! -d /proc/$(cut -d- -f2 <<<"$name") ]]; then
      ip netns delete "$name"
    fi
  done
  rm -rf "$hosts_folder"
}

start_hosts() {
  local switch=$hosts_prefix-switch host i
  need_root
  need ip tc unshare hostname
  [[ $("$MPIEXEC" --version) =~ Open\ ?(MPI|RTE) ]] || skip "namespace hosts need Open MPI"
  unshare --net --uts --time --fork true || skip "cannot make network and time namespaces"
  remove_hosts
  at_exit remove_hosts
  hosts_count=$1
  mkdir "$hosts_folder"
  ip netns add "$switch" || skip "cannot name a network namespace"
  ip -n "$switch" link add switch type bridge || skip "the kernel has no bridges"
  ip -n "$switch" address add "$hosts_subnet.254/24" dev switch
  ip -n "$switch" link set switch up
  ip -n "$switch" link set lo up
  for ((i = 0; i < hosts_count; ++i)); do
    host=$hosts_prefix-node$i
    ip netns add "$host"
    ip -n "$switch" link add "port$i" type veth peer name eth0 netns "$host"
    ip -n "$switch" link set "port$i" master switch up
    ip -n "$host" address add "$hosts_subnet.$((i + 1))/24" dev eth0
    ip -n "$host" link set eth0 up
    ip -n "$host" link set lo up
    shift_clock "$i" 0
    : >"$hosts_folder/environment$i"
  done
  # Stands in for ssh. Hosts go by address, so that nothing asks a name server.
  cat >"$hosts_folder/agent" <<AGENT
#!/bin/sh
i=\$((\${1##*.} - 1))
shift
exec ip netns exec $hosts_prefix-node\$i unshare --uts --time --fork --kill-child \\
  --monotonic "\$(cat "$hosts_folder/offset\$i")" sh -c "hostname node\$i; export PINTICK_TEST_HOST=\$i; \$*"
AGENT
  # Only the ranks get a drifting clock; the launcher's daemons keep the true one.
  cat >"$hosts_folder/rank" <<RANK
#!/bin/sh
. "$hosts_folder/environment\$PINTICK_TEST_HOST"
exec "\$@"
RANK
  chmod +x "$hosts_folder/agent" "$hosts_folder/rank"
}

throttle_link() {
  local filter=(root tbf rate "$2" burst 32kb latency 50ms)
  [[ ${3:-} == sends ]] || tc -n "$hosts_prefix-switch" qdisc replace dev "port$1" "${filter[@]}"
  [[ ${3:-} == receives ]] || tc -n "$hosts_prefix-node$1" qdisc replace dev eth0 "${filter[@]}"
}

restore_link() {
  throttle_link "$1" 1gbit # So that both ways have a filter to delete.
  tc -n "$hosts_prefix-switch" qdisc delete dev "port$1" root
  tc -n "$hosts_prefix-node$1" qdisc delete dev eth0 root
}

on_host() { echo "$2" >>"$hosts_folder/environment$1"; }

shift_clock() { echo "$2" >"$hosts_folder/offset$1"; }

drift_clock() {
  need faketime
  printf 'export LD_PRELOAD=%q FAKETIME="+0 x%s"\n' "$(faketime -m -f +0 printenv LD_PRELOAD)" "$2" \
    >"$hosts_folder/environment$1"
}

launch_on_hosts() {
  local list=() i
  for ((i = 1; i <= hosts_count; ++i)); do list+=("$hosts_subnet.$i:$1"); done
  ip netns exec "$hosts_prefix-switch" "$MPIEXEC" --bind-to none -n $((hosts_count * $1)) \
    --host "$(IFS=, && echo "${list[*]}")" \
    --mca plm_rsh_agent "$hosts_folder/agent" --mca plm_rsh_no_tree_spawn 1 --mca routed direct \
    --mca pml ob1 --mca btl self,vader,tcp --mca mpi_yield_when_idle 1 --mca rtc ^hwloc \
    --mca btl_tcp_if_include "$hosts_subnet.0/24" --mca oob_tcp_if_include "$hosts_subnet.0/24" \
    "$hosts_folder/rank" "${@:2}"
}
