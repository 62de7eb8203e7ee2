#!/usr/bin/env bash
# Placement on a real kernel with 16 CPUs in two sockets and NUMA nodes, under emulation.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
source "$PINTICK_SOURCE/tests/support/kernel.sh"
need qemu-system-x86_64 busybox cpio
[[ $(uname -m) == x86_64 ]] || skip "needs programs built for x86-64"
debian_kernel >/dev/null

mkdir -p root/{bin,proc,sys,dev}
for program in "$1" "$2" "$PINTICK" "$(command -v busybox)"; do
  cp "$program" root/bin/
  { ldd "$program" 2>/dev/null || true; } | awk '/\// { print $(NF - 1) }' | xargs -r cp -L --parents -t root
done
cat >root/init <<INIT
#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin OMP_WAIT_POLICY=passive LD_LIBRARY_PATH=$(find root -name '*.so*' -printf '/%P\n' | xargs dirname | sort -u | paste -sd :)
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t cgroup2 none /sys/fs/cgroup
echo
qemu_guest
echo "run: \$(pintick run --bind all --policy scatter --threads 4 --exclude-os-core -- where)"
echo "memory: \$(pintick run --memory interleaved -- head -n 1 /proc/self/numa_maps)"
echo +cpuset >/sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/job
echo 1,4-5,10-13 >/sys/fs/cgroup/job/cpuset.cpus
echo \$\$ >/sys/fs/cgroup/job/cgroup.procs
qemu_guest cpuset
echo 0 >/sys/devices/system/cpu/cpu10/online
qemu_guest offline
poweroff -f
INIT
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) >initramfs

timeout 240 qemu-system-x86_64 -accel tcg,thread=single -cpu Nehalem -nic none -m 512 \
  -smp 16,sockets=2,cores=4,threads=2 -nographic -no-reboot \
  -object memory-backend-ram,id=m0,size=256M -numa node,cpus=0-7,memdev=m0 \
  -object memory-backend-ram,id=m1,size=256M -numa node,cpus=8-15,memdev=m1 \
  -kernel "$kernel" -initrd initramfs \
  -append 'console=ttyS0 quiet panic=-1 mitigations=off transparent_hugepage=never numa_balancing=disable' \
  </dev/null | tr -d '\r' >console

while read -r line; do expect_text console "^$line"; done <<'EXPECTED'
compact: 0 1 2 3 4 5$
scatter: 0 8 2 10 4 12$
balanced: 0 2 4 8 10 12$
list:3,1,8-11: 3 1 8 9 10 11$
kmp:granularity=fine,compact,1: 0 2 4 6 8 10$
no OS core: 2 3 4$
first touch: 0/64 64/0$
one thread: 0/64 0/64$
interleaved: 32/32 32/32$
run: 0 2 8 4 10$
memory: .* interleave:0-1
cpuset: 4 10 12 5 11 13$
the kernel refused to pin a thread to CPU '0'
offline: 4 11 12 5 13$
EXPECTED
