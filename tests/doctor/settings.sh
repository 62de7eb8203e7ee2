#!/usr/bin/env bash
# Namespace hosts whose kernel files differ, and whose slow links share a switch.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/hosts.sh"
start_hosts 5

# Each host has mounts of its own, so what it lays over /sys and /proc reaches no other.
cat >lay_out.sh <<'END'
put() { mkdir -p "${1%/*}" && echo "$2" >"$1"; }
mount -t tmpfs none /sys/class
mount -t tmpfs none /sys/kernel/mm
mount -t tmpfs none /sys/devices/system/cpu/smt
port=/sys/class/infiniband/mlx5_0/ports/1
put $port/state '4: ACTIVE'
put $port/rate '200 Gb/sec (4X HDR)'
put $port/counters/symbol_error 5
put /sys/kernel/mm/transparent_hugepage/enabled 'always [madvise] never'
put /sys/devices/system/cpu/smt/active 0
export SLURM_TOPOLOGY_ADDR=top.leaf$((PINTICK_TEST_HOST / 2)).node$PINTICK_TEST_HOST
END
[[ -d /sys/devices/system/cpu/smt ]] || skip "the kernel does not tell of SMT"
for host in 0 1 2 3 4; do on_host "$host" ". $PWD/lay_out.sh"; done
survey() { launch_on_hosts 1 "$PINTICK" doctor --seconds 2 --threads 1 "$@"; }
differing='[.findings[] | select(.id == "host-differs" and .severity == "warning") | .message]'

survey --output alike.json
expect_json alike.json "$differing == []"
expect_json alike.json 'any(.findings[]; .id == "slow-transport" and .severity == "warning" and (.message | test("mlx5_0")))'

echo 'MemTotal: 1048576 kB' | cat - <(grep -v MemTotal /proc/meminfo) >meminfo
# shellcheck disable=SC2016
{
  on_host 0 'put /sys/devices/system/cpu/smt/active 1; ulimit -S -l 64'
  on_host 1 "mount --bind $PWD/meminfo /proc/meminfo"
  on_host 1 'put /sys/kernel/mm/transparent_hugepage/enabled "[always] madvise never"'
  on_host 2 'put $port/rate "100 Gb/sec (2X HDR)"'
  on_host 3 'put $port/state "1: DOWN"'
  on_host 4 '(while sleep 0.1 && kill -0 $$; do put $port/counters/new $((n += 50)); mv $port/counters/new $port/counters/symbol_error; done) >/dev/null 2>&1 &'
}
throttle_link 2 400mbit receives
throttle_link 3 400mbit receives
survey --baseline alike.json --output differing.json
for said in 'node0, SMT is on, against off' 'node0, locked-memory limit is 64 KiB' 'node1, memory is 1 GiB' \
  'node1, transparent huge pages is always' 'node2, rate of port mlx5_0:1 is 100 Gb/s' \
  'node3, state of port mlx5_0:1 is down' 'node4, the error counts .* symbol_error'; do
  expect_json differing.json "$differing | length == 7 and any(test(\"$said\"))"
done
expect_json differing.json '[.findings[] | select(.id == "slow-link") | select(.message | test("share switch leaf1")) | .hosts[]] |
  sort == ["node2", "node3"]'
